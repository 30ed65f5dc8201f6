"""The processes that grade and render, on this machine or on a cluster."""
