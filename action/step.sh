#!/bin/sh
# Runs one step of the Action, from its own folder, so that no file of the checked change is taken for a program.
set -eu
cd "$GITHUB_ACTION_PATH/action"

for python in python3 python; do
  if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 9))' 2>/dev/null; then
    exec "$python" -B -u -X utf8 steps.py "$1"
  fi
done
echo "::error title=evcompat::the Action needs Python 3.9 or later on PATH; add actions/setup-python before it"
exit 2
