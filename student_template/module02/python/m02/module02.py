# Import what you need, replace the raise with your own code, and add the docstrings. See TASK.md.
def main() -> None:
    raise NotImplementedError("Write main")


if __name__ == "__main__":
    main()
