name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", java: "17" }
          - { python: "3.15", java: "25" }
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.java }}
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
      - name: Test the separate user, which only root can become
        run: sudo --preserve-env=CI,JAVA_HOME,LD_LIBRARY_PATH .venv/bin/pytest -p no:cacheprovider tests/containment/test_separate_user.py

  # The test suite needs Linux's protections. These systems get what their users do: install the wheel, and use it.
  portable:
    runs-on: ${{ matrix.system }}
    timeout-minutes: 15
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "21"
      - run: python -m pip install --quiet .
      - run: evenhand doctor
      - run: python .ci/walk.py
