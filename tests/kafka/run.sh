#!/bin/sh
# Tests `validate` with real kcat and a mock cluster on loopback. Needs kcat and Python, and `cargo build` before it.
set -eu
cd "$(dirname "$0")/../.."
python=target/ci/kafka

command -v kcat >/dev/null || { apt-get -qq update && apt-get -qq install kcat; } || {
  echo "install kcat" >&2
  exit 1
}
python3 -m venv "$python"
"$python/bin/pip" install --quiet --disable-pip-version-check --requirement tests/kafka/requirements.txt
"$python/bin/python" tests/kafka/through_kcat.py "${EVCOMPAT:-${CARGO_TARGET_DIR:-target}/debug/evcompat}"
