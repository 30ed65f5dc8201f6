"""Small edits of a function. The audit breaks a reference with them, and feedback mends an answer."""
