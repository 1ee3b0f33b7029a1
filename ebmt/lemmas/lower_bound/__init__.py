"""The boundary below which no threshold helps."""
