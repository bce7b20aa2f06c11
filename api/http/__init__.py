"""The HTTP server. Its routes and its OpenAPI document come from the table in `api.routes`."""
