"""A students' bundle is tested with the fixtures of the students' commands."""

from student.conftest import course, own_cache, run

__all__ = ["course", "own_cache", "run"]
