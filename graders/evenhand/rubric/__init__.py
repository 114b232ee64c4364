"""The rubric: points, hints, limits and the declared interface."""
