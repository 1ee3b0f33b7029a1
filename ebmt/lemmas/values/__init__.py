"""The assumptions on the slab, and the ℓ- and q-values."""
