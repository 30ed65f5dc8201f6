# Grades the repositories in [= repositories =] against visible and hidden checks.
# Start it with "New pipeline", or on a schedule. Its results, like the solutions, are for instructors only.
grade:
  image: python:[= python =]
  timeout: 2 hours
  rules:
    - if: $CI_PIPELINE_SOURCE == "web" || $CI_PIPELINE_SOURCE == "schedule"
  script:
    - |
      if [ "$CI_PROJECT_VISIBILITY" != private ]; then
        echo "This repository holds the solutions and would show the marks: make it private."
        exit 2
      fi
    - |
      pip install --quiet [= packages | shell =]
    # One repository that cannot be fetched turns the run red, but the others are still graded.
    - |
      fetched=0
      python -m grader.platforms.clone [= repositories =] submissions || fetched=$?
      unset STUDENT_REPOS_TOKEN
    # On a kernel without Landlock, file permissions keep student code out of the course.
    - |
      chmod o-rwx .
      grade [= (["batch", "submissions", "--out", "results"] + options) | shell =]
      exit "$fetched"
  artifacts:
    when: always
    paths:
      - results
