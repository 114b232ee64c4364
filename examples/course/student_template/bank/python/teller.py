"""Carries out typed commands on one account."""


def main() -> None:
    print("The teller is not written yet.")


if __name__ == "__main__":
    main()
