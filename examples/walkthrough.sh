#!/bin/sh
# A passing change, a failing one, its repair and a check of captured events, in a temporary git repository.
# Uses the program that EVCOMPAT names, or else builds it.
set -eu

examples=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=examples/common.sh
. "$examples/common.sh"
cp -R "$examples/nats/." .
catalog=catalog/events/order/events.yaml

git -c init.defaultBranch=main init --quiet
commit "Start the catalog"
echo "== A shop keeps its events in a YAML catalog"
run 0 list

printf '\n== 1. A new optional field, and 1.0 becomes 1.1: it passes\n'
git checkout --quiet -b add-coupon
edit "$catalog" '{ sub(/version: "1.0"/, "version: \"1.1\""); print } /^      currency:/ { print "      coupon: string?" }'
commit "Add the coupon"
run 0 diff main HEAD

printf '\n== 2. The amount becomes a string: it fails\n'
git checkout --quiet -b exact-amounts main
edit "$catalog" '{ sub(/amount: number/, "amount: string"); sub(/amount: 59.9/, "amount: \"59.90\""); print }'
commit "Send exact amounts"
run 1 diff main HEAD

printf '\n== 3. The change moves into 2.0, and 1.0 stays published until a sunset: it passes\n'
run 0 fix main
commit "Publish exact amounts as 2.0"
git --no-pager diff --unified=1 main HEAD | tail -n +6
run 0 diff main HEAD

printf '\n== 4. Captured events pass, until a publisher sends the string as 1.0\n'
run 0 validate capture.jsonl
sed 's/59.9/"59.90"/' capture.jsonl >early.jsonl
run 1 validate early.jsonl
