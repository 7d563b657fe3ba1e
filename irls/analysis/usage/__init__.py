"""How much memory a function takes: its buffers, their live ranges, the peak, and the copies."""
