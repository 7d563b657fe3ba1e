"""What operations do to the memory behind pointers and buffers."""
