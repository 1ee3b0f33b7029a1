"""This project's own results."""
