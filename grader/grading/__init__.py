"""Takes one submission to its marks: extract, evaluate, score. Never runs student code itself."""
