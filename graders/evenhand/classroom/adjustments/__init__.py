"""What people decide about a class: the files of adjustments, late work, and what these come to in points."""
