"""Reads source files without running them: their declarations, their imports and what their code does."""
