"""Reads the download of a whole class, from any LMS."""
