"""What makes MLIR malformed."""
