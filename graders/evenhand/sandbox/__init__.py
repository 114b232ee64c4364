"""Runs one confined process and exchanges messages with it. It knows no language."""

from evenhand.sandbox.budget import Budget
from evenhand.sandbox.host import protections
from evenhand.sandbox.process import Exchange, Process
from evenhand.sandbox.trials import Trial, try_protections

__all__ = ["Budget", "Exchange", "Process", "Trial", "protections", "try_protections"]
