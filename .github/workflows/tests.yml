name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # The scripts install Debian's browsers, which Ubuntu has only as snaps.
    container:
      image: python:3.11-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - run: scripts/lint
      - run: scripts/wheels
      - run: scripts/test

  main-job:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest] # Both come with Chrome.
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: python -m pip install --constraint requirements.lock uv
      - run: uv venv
      - run: uv pip install --requirement requirements.lock --editable .
      - run: uv run --no-project python -m pytest tests/test_main_job.py
