"""Pointers and buffers: their objects and offsets, and what is done to the memory behind them."""
