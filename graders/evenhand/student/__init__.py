"""A student's own folder: starting it, checking it and packing it."""
