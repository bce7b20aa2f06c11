"""Building, receiving and querying the maps of repositories."""
