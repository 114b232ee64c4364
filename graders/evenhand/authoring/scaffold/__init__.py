"""The first files of a new assignment: a small working example, or a draft from an existing solution."""
