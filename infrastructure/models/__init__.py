"""Adapters for the one model that an operator may name. Nothing imports them until it is used."""
