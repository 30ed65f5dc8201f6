# An image for grading on macOS and Windows, where student code cannot be confined. `grade batch` builds
# and runs it by itself. By hand, it builds from a checkout of fairmark, or from what `grade container` writes:
#   docker run --rm --network none -v "${PWD}:/private/course" fairmark batch submissions --out results
ARG BASE=python:3.12-slim
FROM $BASE

COPY . /source
RUN cd /source \
 && mkdir -p exercises && touch requirements.txt exercises/requirements.txt versions.txt \
 && pip install --no-cache-dir -r requirements.txt -r exercises/requirements.txt -c versions.txt \
      "$(ls ./*.whl 2>/dev/null || echo .)" \
 && rm -r /source

# Without Landlock, student code runs as another user. Shared folders on Docker Desktop ignore
# file permissions, so the course is mounted below a folder of the image that only root can enter.
RUN mkdir -m 700 /private
WORKDIR /private/course

ENTRYPOINT ["grade"]
CMD ["--help"]
