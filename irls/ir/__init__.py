"""One model of regions, blocks, operations and values for both languages."""
