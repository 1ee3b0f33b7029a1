"""The paper's functions as expansions in one large variable y, with explicit remainders.

Each step rests on a numbered fact of book/start/certificates.md. This package needs python-flint.
"""
