"""The objects that a pointer or a buffer points into, and at which offsets."""
