"""Requests to a model, and its replies."""
