"""Which values and operations an effect depends on."""
