"""The SQLite file in the output folder, which every stage reads and writes."""
