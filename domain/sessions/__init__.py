"""An editor's session: its turns, what it has been given, and what its agents did."""
