# Grades the repositories in [= repositories =] against visible and hidden checks.
# Start it from the Actions tab. Its results, like the solutions, are for instructors only.
name: Grade the class

on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  grade:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - name: Refuse a repository that students can read
        env:
          VISIBILITY: ${{ github.event.repository.visibility }}
        run: |
          if [ "$VISIBILITY" != private ]; then
            echo "This repository holds the solutions and would show the marks: make it private."
            exit 2
          fi
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "[= python =]"
      - name: Install fairmark
        run: |
          pip install --quiet [= packages | shell =]
      # Only this step has the token, and it runs no student code.
      - name: Fetch the students' repositories
        id: fetch
        env:
          STUDENT_REPOS_TOKEN: ${{ secrets.STUDENT_REPOS_TOKEN }}
        run: |
          python -m grader.platforms.clone [= repositories =] submissions
      # One repository that cannot be fetched turns the run red, but the others are still graded.
      - name: Grade
        if: ${{ !cancelled() && steps.fetch.outcome != 'skipped' }}
        run: |
          chmod o-rwx .
          grade [= (["batch", "submissions", "--out", "results"] + options) | shell =]
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.fetch.outcome != 'skipped' }}
        with:
          name: results
          path: results
