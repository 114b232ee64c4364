"""A bank account. TASK.md says what to write."""


class Account:
    """A bank account, which cannot be overdrawn."""

    def get_balance(self) -> float:
        raise NotImplementedError("get_balance is not written yet")
