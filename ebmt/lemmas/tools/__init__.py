"""Inequalities that do not involve the slab."""
