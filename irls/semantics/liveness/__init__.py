"""What decides liveness: effects, and who can call a function."""
