"""Where the estimated weight falls."""
