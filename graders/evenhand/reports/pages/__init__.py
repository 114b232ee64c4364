"""The HTML pages: a student's report and the class page."""
