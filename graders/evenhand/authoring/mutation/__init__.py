"""Plants faults in a reference solution, and tallies which of them the rubric catches."""
