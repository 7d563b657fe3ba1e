"""What a hover shows."""
