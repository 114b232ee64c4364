"""The program in which Python submissions run. docs/agents.md gives its messages.

It runs in a bare interpreter that cannot read Evenhand, so it imports only itself and the quickest parts of the
standard library: not `typing`, `re` or `json`.
"""
