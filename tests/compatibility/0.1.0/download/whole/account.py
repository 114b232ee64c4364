"""A bank account."""


class InsufficientFundsError(Exception):
    """A withdrawal asked for more than the balance."""


class Account:
    """A bank account, which cannot be overdrawn."""

    def __init__(self, owner: str, balance: float = 0) -> None:
        """Open an account, which is empty unless a balance is given."""
        self._owner = owner
        self._balance = balance

    def get_balance(self) -> float:
        """Give the money in the account."""
        return self._balance

    def deposit(self, amount: float) -> None:
        """Put money in."""
        _require_positive(amount)
        self._balance += amount

    def withdraw(self, amount: float) -> None:
        """Take money out, if there is enough."""
        _require_positive(amount)
        if amount > self._balance:
            raise InsufficientFundsError
        self._balance -= amount

    def add_interest(self, percent: float) -> None:
        """Add this percentage of the balance."""
        self._balance += self._balance * percent / 100

    def __str__(self) -> str:
        return f"{self._owner}: ${self._balance:.2f}"


def _require_positive(amount: float) -> None:
    if amount <= 0:
        raise ValueError("The amount must be positive")
