"""The files of the output folder, and the fingerprints that say which are out of date."""
