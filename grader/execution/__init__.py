"""Runs untrusted code in separate, limited processes and brings back plain data."""
