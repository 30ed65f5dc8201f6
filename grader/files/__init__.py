"""Reads and writes files: modules, notebooks, zips and versioned formats."""
