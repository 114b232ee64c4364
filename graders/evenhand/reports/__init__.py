"""Outputs drawn from a `Result`. Import the one that you need: each brings its own heavy library."""
