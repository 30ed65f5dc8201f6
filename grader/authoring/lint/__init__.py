"""Slips in a topic that the reference passes, but that would give students wrong marks."""
