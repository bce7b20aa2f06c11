"""Making calls, in this process or on a server."""
