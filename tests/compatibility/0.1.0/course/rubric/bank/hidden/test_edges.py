from pytest import approx

from evenhand.checks import criterion


@criterion("account.withdraw")
def test_whole_balance(work):
    """A withdrawal at the limit of what is allowed works."""
    account = work.Account("Ada", 40.0)
    account.withdraw(40.0)
    assert account.getBalance() == approx(0)
