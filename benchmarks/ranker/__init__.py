"""Fitting the numbers that packs are ranked by, and judging them on repositories held out."""
