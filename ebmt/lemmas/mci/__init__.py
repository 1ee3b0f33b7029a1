"""The procedure built on credible intervals."""
