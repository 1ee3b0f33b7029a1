"""The procedure SC."""
