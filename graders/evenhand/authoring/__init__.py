"""Making a course, proving it, and handing it out."""
