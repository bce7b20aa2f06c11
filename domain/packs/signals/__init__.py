"""Measuring nodes against a task."""
