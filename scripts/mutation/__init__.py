"""Mutation testing of the verifier. docs/mutation.md describes it."""
