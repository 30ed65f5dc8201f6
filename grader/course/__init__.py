"""A course or workspace on disk: where things are, its data, and what students receive."""
