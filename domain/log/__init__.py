"""Events in their envelopes, the hash chain, blobs and time."""
