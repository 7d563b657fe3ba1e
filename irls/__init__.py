"""A language server and checker for MLIR and LLVM IR."""

__version__ = "0.1.0"
