"""Sources, search, manifests and receipts."""
