"""The pack rule: read the task, rank what the corpus holds, admit the best, write the block."""
