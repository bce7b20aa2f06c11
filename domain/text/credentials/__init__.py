"""Finding credentials in text. `domain.secrets` masks what these modules find."""
