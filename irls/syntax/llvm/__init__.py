"""The lexical rules and the outline of LLVM IR."""
