"""What other programs read: JUnit XML, Markdown, JSON, GitHub Actions and Gradescope."""
