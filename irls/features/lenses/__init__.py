"""What code lenses show."""
