"""Starts runners, by fork or spawn, and watches them from outside."""
