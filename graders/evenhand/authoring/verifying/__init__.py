"""Proof that a course is sound, and that its rubrics catch faults. docs/verifying.md is the manual."""
