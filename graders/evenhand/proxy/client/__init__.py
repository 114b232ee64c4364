"""The trusted end of the line to an agent: sending requests, checking replies, and keeping to the limits."""

from evenhand.proxy.client.agent import Agent, KilledError

__all__ = ["Agent", "KilledError"]
