"""Finding credentials in text. `domain.text.secrets` masks what these modules find."""
