"""What every use case stands on: its context, the ports, and a session on the log."""
