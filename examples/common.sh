# shellcheck shell=sh
# What the example scripts share. They set `examples` first, and start in a temporary folder.

if [ -z "${EVCOMPAT:-}" ]; then
  cargo build --locked --manifest-path "${examples:?}/../Cargo.toml" --target-dir "$examples/../target"
  EVCOMPAT=$examples/../target/debug/evcompat
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch" || exit

commit() {
  git add --all
  git -c user.name=example -c user.email=example@example.com -c commit.gpgsign=false commit --quiet --no-verify --message "$1"
}

# Runs an awk program over a file, and shows what that changed.
edit() {
  awk "$2" "$1" >edited && mv edited "$1"
  git --no-pager diff --unified=1 "$1" | tail -n +6
}

# Runs evcompat, and stops unless it exits with the code given first.
run() {
  expected=$1
  shift
  printf '\n$ evcompat %s\n' "$*"
  "$EVCOMPAT" "$@" && code=0 || code=$?
  echo "(exit code $code)"
  [ "$code" = "$expected" ]
}
