"""Computing and recording packs and briefs, and opening their citations."""
