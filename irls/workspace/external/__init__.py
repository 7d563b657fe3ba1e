"""Runs the verifier that the user names, such as `mlir-opt`. It starts at `verifier.Verifier`."""
