"""Where a tensor's contents come from, and which operands bufferization has to copy."""
