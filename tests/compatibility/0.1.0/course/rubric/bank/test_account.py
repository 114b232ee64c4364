import pytest
from pytest import approx

from evenhand.checks import criterion, raises


@pytest.fixture
def account(work):
    return work.Account("Ada", 100.0)


@criterion("account.deposit")
def test_deposit(work):
    """A new account is empty, and deposits add up."""
    account = work.Account("Ada")
    account.deposit(0.1)
    account.deposit(0.2)
    assert account.getBalance() == approx(0.3)


@criterion("account.withdraw")
def test_withdraw(account):
    """A withdrawal lowers the balance."""
    account.withdraw(30.25)
    assert account.getBalance() == approx(69.75)


@criterion("account.withdraw")
def test_overdraft(work, account):
    """Withdrawing more than the balance is refused, and changes nothing."""
    with raises(work, work.InsufficientFundsException):
        account.withdraw(100.01)
    assert account.getBalance() == approx(100)


@criterion("account.amounts")
@pytest.mark.parametrize("amount", [0.0, -5.0])
def test_amounts(work, account, amount):
    """An amount that is not positive is refused, with a message that says so."""
    for method in account.deposit, account.withdraw:
        with raises(work, "argument", saying="positive"):
            method(amount)
    assert account.getBalance() == approx(100)


@criterion("account.interest")
def test_interest(account):
    """Interest is paid on earlier interest too."""
    account.addInterest(2.5)
    account.addInterest(2.5)
    assert account.getBalance() == approx(105.06, abs=0.005)


@criterion("account.to_string")
def test_text(work):
    """An account prints as its owner and its balance, with two decimals."""
    assert str(work.Account("Grace", 12.5)) == "Grace: $12.50"
