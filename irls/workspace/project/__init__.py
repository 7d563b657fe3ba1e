"""What reaches across files: the index of a workspace, and the groups of linked files."""
