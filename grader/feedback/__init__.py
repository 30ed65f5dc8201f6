"""Says why an answer is wrong."""
