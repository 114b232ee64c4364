"""Mutation testing: grades mutants of a reference solution, and tallies which of them the rubric catches."""
