"""`grade mark`: the web app in which people mark answers, on top of a batch's store."""
