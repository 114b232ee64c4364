"""What a student is told about a failed check."""
