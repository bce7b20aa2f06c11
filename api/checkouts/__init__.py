"""The side of a command that works on a checkout or a folder."""
