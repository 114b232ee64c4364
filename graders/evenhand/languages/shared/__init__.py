"""What `java/` and `python/` have in common. A file here serves the file of the same name in each, if there is one."""
