"""What operations do with tensors."""
