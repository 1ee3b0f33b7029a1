"""The theorems on the false discovery rate."""
