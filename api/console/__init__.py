"""The console: pages for people, over the same calls as the HTTP API."""
