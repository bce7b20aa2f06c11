"""Tokens and sign-ins, and finding out who is calling."""
