"""A student's own runs: from the command line, while watching files, and inside a notebook."""
