#!/bin/sh
# Runs one step of the Action, from its own folder, so that no file of the checked change is taken for a program.
set -eu
cd "$GITHUB_ACTION_PATH/action"

if ! python=$(command -v python3 || command -v python); then
  echo "::error title=evcompat::the Action needs Python 3.9 or later on PATH"
  exit 2
fi
exec "$python" -B -u -X utf8 steps.py "$1"
