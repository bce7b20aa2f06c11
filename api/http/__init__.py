"""The HTTP server. Its routes and its OpenAPI document come from the route table."""
