"""Mutation testing of the verifier. docs/testing.md describes it."""
