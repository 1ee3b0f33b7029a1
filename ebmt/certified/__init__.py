"""The paper's functions in Arb's ball arithmetic, enclosed over a whole box of arguments.

The book's page on certificates proves each monotonicity and tail bound that is used here.
"""
