"""A bank account. TASK.md says what to write."""


class Account:
    """A bank account, which cannot be overdrawn."""

    def __init__(self, owner: str, balance: float = 0) -> None:
        raise NotImplementedError("Write Account.__init__")

    def get_balance(self) -> float:
        raise NotImplementedError("Write Account.get_balance")
