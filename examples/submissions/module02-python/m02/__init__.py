"""My card game."""
