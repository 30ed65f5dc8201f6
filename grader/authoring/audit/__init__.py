"""Proves that a course's checks mark right and wrong solutions as they should."""
