"""What integers and conditions are known to be."""
