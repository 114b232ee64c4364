"""The program in which Python submissions run. docs/agents.md gives its messages.

It runs in a bare interpreter that cannot read Evenhand, so it imports only itself and public parts of the standard
library. It does without `typing`, which is slow to import.
"""
