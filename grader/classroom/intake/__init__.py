"""Finds out who handed in what, in a download from any LMS."""
