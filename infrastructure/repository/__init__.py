"""Reading a checkout, a revision or a plain folder without running anything in it."""
