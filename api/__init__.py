"""The ways in, and the one function that wires everything together."""
