"""Maps and sources read as pages."""
