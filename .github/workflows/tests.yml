name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.11", "3.14"]
        resolution: [highest]
        include:
          - {os: ubuntu-latest, python: "3.12", resolution: highest}
          - {os: ubuntu-latest, python: "3.13", resolution: highest}
          - {os: ubuntu-latest, python: "3.11", resolution: lowest-direct}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install
        env:
          RESOLUTION: ${{ matrix.resolution }}
        run: |
          python -m pip install --quiet uv
          python -m uv pip install --system --resolution "$RESOLUTION" --editable ".[test]"
      - run: grade build --check
      # With CI unset, a test that needs Chromium or actionlint is skipped where that is missing.
      - run: env -u CI python -m pytest -n auto --assert="$ASSERT"
        env:
          # pytest 8 would also rewrite the checks that the tests run inside it.
          ASSERT: ${{ matrix.resolution == 'highest' && 'rewrite' || 'plain' }}
          PYTHONUTF8: "1"  # for the tests' own files; test_windows.py turns it off again
