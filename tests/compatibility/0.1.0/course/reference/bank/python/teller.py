"""Carries out typed commands on one account. The one argument is the owner's name."""

import sys

from account import Account, InsufficientFundsError


def main() -> None:
    account = Account(sys.argv[1])
    while (line := input()) != "quit":
        command, amount = line.split()
        try:
            if command == "deposit":
                account.deposit(float(amount))
            else:
                account.withdraw(float(amount))
            print(account)
        except InsufficientFundsError:
            print("Not enough money")


if __name__ == "__main__":
    main()
