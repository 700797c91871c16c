name: Windows, macOS and Linux

on: [push, pull_request]

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-15-intel, macos-latest, ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: "3.11"
      - run: uv venv
      - run: uv pip install --only-binary ":all:" --editable .
      - run: uv run --no-sync referee sample_photos/children.jpg
      - run: uv run pytest -m "not slow"
      - run: uv run pytest tests/test_samples.py tests/web/test_api.py
