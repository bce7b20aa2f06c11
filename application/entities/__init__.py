"""Saving, reading and removing workspaces, configuration, cards and memory."""
