"""Direct questions about code: what is at a place, what a file holds, and where a name is used."""
