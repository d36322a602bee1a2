name: Windows

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-2022, windows-2025]
        python: ["3.11", "3.13"]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: ${{ matrix.python }}
      - run: python -m pip install --upgrade pip
      - run: python -m pip install . --group test
      - run: surehand doctor
      - run: python -m pytest --basetemp "${{ runner.temp }}/tests"
      - run: python benchmarks/windows.py
      - name: Keep the logs and pictures of a failed run
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: logs-${{ matrix.system }}-${{ matrix.python }}
          path: ${{ runner.temp }}/tests/**/logs
