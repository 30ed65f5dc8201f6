"""Takes a class from the LMS download to marks and feedback."""
