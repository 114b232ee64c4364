"""Every output that is drawn from a `Result`. The modules here are shared by `pages`, `terminal` and `formats`."""
