"""What makes an instruction, a constant expression or a function body malformed."""
