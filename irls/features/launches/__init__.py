"""Which of the host's buffers a kernel's arguments are."""
