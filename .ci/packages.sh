#!/bin/sh
# Builds the wheel and the npm packages around a debug build, and tries each as a user without Rust would.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$root"

maturin build --quiet --profile dev --strip false --compression-level 1 --out "$scratch/wheels"

cd "$scratch"
mkdir bin
ln -sf /bin/* bin
ln -sf /usr/bin/* bin
ln -sf "$(command -v git)" "$(command -v node)" "$(command -v npm)" bin
rm -f bin/cargo* bin/rust* bin/evcompat
python3 -m venv python
python=$scratch/python/bin/python
PATH=$scratch/bin

# The walkthrough stops unless a safe change passes, a break fails, and its repair passes.
walk_through() {
  EVCOMPAT=$1 "$root/examples/walkthrough.sh" >log 2>&1 || {
    cat log
    exit 1
  }
}

"$python" -m pip install --quiet --disable-pip-version-check --no-index wheels/*.whl
walk_through "$scratch/python/bin/evcompat"
echo "packages: the wheel works"

platform=$(node -p 'process.platform + "-" + process.arch')
"$python" "$root/npm/pack.py" --out packed "--$platform" python/bin/evcompat
install() {
  npm install --silent --global --offline --cache cache --prefix "$@"
}
install whole ./packed/*.tgz
walk_through "$scratch/whole/bin/evcompat"

# Without its program the launcher must neither pass nor report a break.
install bare ./packed/evcompat-[0-9]*.tgz
bare/bin/evcompat diff 2>log && code=0 || code=$?
[ "$code" = 2 ]
grep -q "@evcompat/$platform, which holds the program, is not installed" log
echo "packages: the npm packages work"
