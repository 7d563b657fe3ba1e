"""What the editor and the command line show: plain data in, plain data out."""
