"""What makes LLVM IR malformed."""
