"""The rules about pointers and buffers."""
