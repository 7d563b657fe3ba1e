"""What each pointer of a whole program may point to, whatever the order of its operations."""
