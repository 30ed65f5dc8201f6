"""`grade similar`: finds students whose work is alike in ways that are rare in the class."""
