"""The sharing out of time, with the default limits and no waiting."""

import pytest

from evenhand.proxy.call import Call
from evenhand.proxy.client.time_budget import Allowance
from evenhand.proxy.fault import Fault
from evenhand.proxy.protocol import (
    Invoke,
    Main,
)
from evenhand.result import Status
from evenhand.rubric.model import Limits
from evenhand.sandbox import Exchange

MAIN = Call(Main(), "main")


def member(name):
    return Call(Invoke(member=name), name)


def wait(allowance, call, seconds):
    """Make a call that waits. Gives its fault, if any."""
    budget = allowance.budget_for(call)
    exchange = Exchange(None, "", idle=min(seconds, budget.wall))
    allowance.charge(call, exchange)
    if seconds <= budget.wall:
        return allowance.note_success(call)
    fault = Fault("It waited.", Status.WALL_LIMIT)
    allowance.strike(call, fault, budget, exchange)
    return fault


def test_others_get_less_time_only_once_two_members_have_waited_in_vain():
    allowance = Allowance(Limits())
    wait(allowance, member("proven"), 0)
    for name in "aaa":
        wait(allowance, member(name), 600)
    assert allowance.budget_for(member("new")) == allowance.full
    wait(allowance, member("c"), 600)
    assert wait(allowance, member("new"), 1).message.startswith("new was stopped after 0.24 s. It was given less time")
    assert wait(allowance, member("proven"), 3) is None
    assert wait(allowance, MAIN, 3) is None


def test_calls_just_within_the_limit_cannot_go_on_for_ever():
    allowance = Allowance(Limits())
    wait(allowance, member("quick"), 0.1)
    assert [wait(allowance, member("slow"), 2) for _ in range(100)] == [None] * 100
    with pytest.raises(Fault, match="slow is too slow") as caught:
        wait(allowance, member("slow"), 2)
    assert caught.value.status is Status.BLOCKED
    assert wait(allowance, member("quick"), 0.1) is None
