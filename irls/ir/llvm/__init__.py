"""Builds the IR model from LLVM IR statements."""
