"""Choosing which lines of the best files a pack shows.

`spans` cuts a file into short runs of whole statements, `likelihood` says how likely each is to
matter to the task, and `choice` spends the budget on them and joins neighbours into items.
"""
