"""The rules about tensors. Each imports its analyses only once a unit has tensors."""
