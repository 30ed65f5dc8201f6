"""Explain: once the marks are settled, runs each wrong function again to find out why it is wrong."""
