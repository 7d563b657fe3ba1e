"""Metadata: how nodes are written, and what the kinds that LLVM interprets must hold."""
