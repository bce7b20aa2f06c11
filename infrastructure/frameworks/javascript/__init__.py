"""JavaScript's and TypeScript's frameworks."""
