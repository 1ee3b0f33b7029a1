"""The paper's functions as SymPy expressions, for proofs of identities. Importing it is slow."""
