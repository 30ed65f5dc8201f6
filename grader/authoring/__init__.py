"""Builds, releases and audits a course."""
