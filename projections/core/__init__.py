"""What every read model stands on: the pull loop, arrays and warm memory."""
