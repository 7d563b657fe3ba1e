"""What the rules about pointers and buffers have in common."""
