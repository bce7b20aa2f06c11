"""The things that are only ever saved and removed."""
