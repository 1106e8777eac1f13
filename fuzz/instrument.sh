#!/bin/sh
# Cargo's RUSTC_WRAPPER: adds libFuzzer's counters to the project and to the parsers that it uses. With them in every
# crate, the regular expressions alone would take most of a run. The project has no unsafe code, so it needs no sanitizer.
case ${CARGO_CRATE_NAME:-} in
evcompat | evcompat_fuzz | granit_parser | jsonc_parser | pulldown_cmark)
  exec "$@" --cfg fuzzing -Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares
  ;;
esac
exec "$@"
