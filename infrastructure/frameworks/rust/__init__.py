"""Axum."""
