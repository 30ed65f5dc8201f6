#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
root="${FAIRMARK_AUTOGRADER_ROOT:-/autograder}"
cd "$root/source"
# Student code runs as another user, who must be able to read Python.
umask 022

# The system's python3 is too old for fairmark, and Gradescope needs it left as it is.
if ! python3 -m pip --version; then
  apt-get update
  apt-get install --yes python3-pip
fi
python3 -m pip install --quiet --target "$root/installer" uv
uv="$root/installer/bin/uv"
export UV_PYTHON_INSTALL_DIR="$root/python" UV_NO_CACHE=1
"$uv" venv --quiet --no-project --python "[= python =]" "$root/venv"
"$uv" pip install --quiet --python "$root/venv/bin/python" --compile-bytecode --link-mode copy \
  --constraint versions.txt --requirement requirements.txt "./[= wheel =]"
rm -r "$root/installer"

# A missing library or a faulty check should fail this build, not a student's submission.
"$root/venv/bin/python" -I -m grader.platforms.gradescope.run rehearse "$root"
