# Runs the visible checks on every push. They are advice: the mark also counts hidden checks.
check:
  image: python:[= python =]-slim
  timeout: 20 minutes
  interruptible: true
  script:
    - |
      pip install --quiet [= packages | shell =]
    - |
      grade [= (["check"] + options) | shell =] --junit junit.xml
  artifacts:
    when: always
    expose_as: feedback
    paths:
      - feedback.html
    reports:
      junit: junit.xml
