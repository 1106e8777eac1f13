#!/bin/sh
# Fuzzes the reader, comparer, repair and outputs for one kind of file, starting from the test data.
# Usage: fuzz/run.sh proto|md|yaml|json|avsc [SECONDS]
set -eu
cd "$(dirname "$0")/.."

cp fuzz/manifest.toml fuzz/Cargo.toml
corpus=fuzz/corpus/$1
mkdir -p "$corpus"
find testdata examples -name "*.$1" ! -path '*/new/*' | while read -r old; do
  new=$(echo "$old" | sed 's|/old/|/new/|')
  [ -f "$new" ] || new=$old
  { cat "$old"; printf '\0'; cat "$new"; } >"$corpus/$(echo "$old" | tr / -)"
done

# The crate has no unsafe code for a sanitizer to watch, and without one stable Rust is enough.
FUZZ_FILE=a.$1 cargo fuzz run --sanitizer none contracts "$corpus" -- -max_total_time="${2:-600}" -timeout=20
