# Runs the visible checks on every push. They are advice: the mark also counts hidden checks.
name: Check my work

on:
  push:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: fairmark-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "[= python =]"
      - name: Install fairmark
        run: |
          pip install --quiet [= packages | shell =]
      - name: Run the visible checks
        run: |
          grade [= (["check"] + options) | shell =] --junit junit.xml
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() }}
        with:
          name: feedback
          path: |
            feedback.html
            junit.xml
