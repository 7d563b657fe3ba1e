"""What a value depends on, and what depends on it."""
