"""Carries out typed commands on one account."""


def main() -> None:
    raise NotImplementedError("Write Teller.main")


if __name__ == "__main__":
    main()
