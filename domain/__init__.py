"""Events, deciders and the pack rule. Pure: no I/O, clock or randomness."""
