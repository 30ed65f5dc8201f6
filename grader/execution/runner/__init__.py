"""The code inside a runner. It imports nothing from the judge."""
