"""The rules about malformed IR."""
