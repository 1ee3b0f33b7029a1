"""The thresholds ξ, χ and ζ."""
