"""Runs one confined process and exchanges messages with it. It knows no language."""

from evenhand.sandbox.budget import Budget
from evenhand.sandbox.diagnostics import Diagnostic, diagnose_protections
from evenhand.sandbox.folder import QUOTA_BYTES, QUOTA_FILES, Folder, Given
from evenhand.sandbox.host import can_write, kept_private, library_path, protections, runtime_cache, start_fork_server
from evenhand.sandbox.process import Exchange, Process
from evenhand.sandbox.reaper import remove_at_exit, remove_tree

__all__ = [
    "QUOTA_BYTES",
    "QUOTA_FILES",
    "Budget",
    "Diagnostic",
    "Exchange",
    "Folder",
    "Given",
    "Process",
    "can_write",
    "diagnose_protections",
    "kept_private",
    "library_path",
    "protections",
    "remove_at_exit",
    "remove_tree",
    "runtime_cache",
    "start_fork_server",
]
