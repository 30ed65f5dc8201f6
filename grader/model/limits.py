"""Every stated limit. docs/limits.md explains them."""

MB = 1024 * 1024

FILE_BYTES = 50 * MB
CODE_BYTES = 1 * MB
SUBMISSION_BYTES = 100 * MB
SUBMISSION_FILES = 2000
ARCHIVE_NESTING = 3
NOTEBOOK_ITEMS = 3_000_000

TASK_SECONDS = 5.0
STATEMENT_SECONDS = 3.0
LOAD_SECONDS = 30.0
REFERENCE_FACTOR = 5  # a student's file may be this many times slower than the reference
LOAD_OVERRUN = 2  # after this many times its time, a file gets only its definitions and imports
LOAD_RESTARTS = 6
IMPORT_SECONDS = 30.0
REFERENCE_SECONDS = 600.0  # to load a reference, or to compute one of its values
IDLE_SECONDS = 5.0

MEMORY_BYTES = 1024 * MB
OUTPUT_CHARACTERS = 20_000_000
OUTPUT_KEPT = 2000
OUTPUT_CHECKED = 200_000  # of one call, for a check that reads it
SCRATCH_BYTES = 256 * MB
SCRATCH_FILE_BYTES = 64 * MB
SCRATCH_FILES = 5000
OPEN_FILES = 64

REPLY_BYTES = 8 * MB
REPLY_ITEMS = 1_000_000
REPLY_NESTING = 100
