"""Runs the language's own tools: its compiler, and the process that hosts the agent."""
