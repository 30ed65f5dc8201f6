"""A student's workspace and their own runs: `grade`, `grade watch`, `check()` and plain pytest."""
