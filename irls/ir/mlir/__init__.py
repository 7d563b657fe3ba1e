"""Builds the IR model from MLIR statements."""
