"""Idempotency keys, and the answers that are stored under them."""
