name: Tests

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - name: Move to the newest libraries, to hear early of one that breaks a lesson
        if: github.event_name == 'schedule'
        run: pipx run uv lock --upgrade
      - name: Install a browser
        run: pipx run uv run --frozen --python ${{ matrix.python }} --group test playwright install --with-deps chromium
      - run: python run.py test

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: pipx run uv sync --locked --group lint
      - run: .venv/bin/ruff check . && .venv/bin/ruff format --check .
      - run: .venv/bin/mypy && .venv/bin/lint-imports

  other-computers:
    strategy:
      fail-fast: false
      matrix:
        check: [wheels, colab]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - run: pipx install uv
      - run: UV=uv .ci/${{ matrix.check }}
