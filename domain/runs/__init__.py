"""Runs, what they are given, and what supersedes them."""
