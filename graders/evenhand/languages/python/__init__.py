"""Python submissions: outlined and compiled here without being run, then run by the agent."""
