"""Running an agent's command as one attempt."""
