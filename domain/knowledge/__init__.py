"""Pages of knowledge: which are current, which govern a task, and where each came from."""
