"""What makes kernels fast, and nothing of any algorithm."""
