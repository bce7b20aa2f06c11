"""Starting runs, and telling whether they may go on."""
