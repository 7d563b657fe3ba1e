"""The lexical rules and the outline of MLIR."""
