"""JavaScript, TypeScript, and the components of Vue, Svelte and Astro."""
