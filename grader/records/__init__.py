"""Courses, submissions and results as plain data. Imports nothing from the layers above."""
