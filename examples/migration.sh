#!/bin/sh
# A whole migration between a publisher and two consumers, each in a temporary git repository of its own.
# Uses the program that EVCOMPAT names, or else builds it.
set -eu

examples=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=examples/common.sh
. "$examples/common.sh"
export EVCOMPAT_TODAY=2030-01-15

for name in billing ledger mailer; do
  cp -R "$examples/migration/$name" "$scratch"
  cd "$scratch/$name"
  git -c init.defaultBranch=main init --quiet
  commit "Start"
done

echo "== 1. billing turns the amount into a string: it is refused, and names who reads the amount"
cd "$scratch/billing"
run 0 sync
edit events.yaml '{ sub(/amount: number/, "amount: string"); print }'
run 1 diff

printf '\n== 2. ledger cannot move to 2.0 before billing publishes it\n'
cd "$scratch/ledger"
edit evcompat.toml '{ sub(/"v1"/, "\"v2\""); print }'
run 0 sync
run 1 diff

printf '\n== 3. billing publishes 2.0 beside 1.0, and both consumers are left on 1.0\n'
cd "$scratch/billing"
run 0 fix --sunset 2030-03-01
run 0 diff
commit "Publish exact amounts as 2.0"
run 0 status

printf '\n== 4. ledger moves, and mailer is reminded\n'
cd "$scratch/ledger"
run 0 sync
run 0 diff
commit "Read 2.0"
cd "$scratch/mailer"
run 0 sync
run 0 lint

printf '\n== 5. The sunset has come, but 1.0 cannot go while mailer reads it\n'
EVCOMPAT_TODAY=2030-03-01
cd "$scratch/billing"
run 0 sync
run 0 status
edit events.yaml '/^  - name:/ { entry++ } entry != 1'
run 1 diff

printf '\n== 6. mailer moves, and 1.0 goes\n'
cd "$scratch/mailer"
edit evcompat.toml '{ sub(/"v1"/, "\"v2\""); print }'
run 0 diff
commit "Read 2.0"
cd "$scratch/billing"
run 0 sync
run 0 status main
run 0 diff
commit "Stop publishing 1.0"
run 0 status
