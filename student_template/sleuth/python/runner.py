"""A place to try out your classes. It is not graded. See TASK.md for what to write."""


def main() -> None:
    print("The runner is ready. Add code here to try out your classes.")


if __name__ == "__main__":
    main()
