"""Conversations, and the statistics of runs."""
