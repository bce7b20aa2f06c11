"""One module for each format that is converted to text. Each is imported when its format is met."""
