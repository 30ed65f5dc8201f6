"""Plain records, and nothing else."""
