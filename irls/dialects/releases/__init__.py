"""What differs between MLIR's releases: which operations they have, and how they write them."""
