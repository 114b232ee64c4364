"""What a check holds in place of the student's classes, objects and programs."""
