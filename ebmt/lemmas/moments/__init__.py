"""The moments of the score."""
