#!/bin/sh
# Three services in Go and Python go from v1 to v2, with no schema and no evcompat.toml.
# Uses the program that EVCOMPAT names, or else builds it.
set -eu

examples=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=examples/common.sh
. "$examples/common.sh"
export EVCOMPAT_TODAY=2030-01-15

cp -R "$examples/services/." .
git -c init.defaultBranch=main init --quiet
commit "Start"

echo "== 1. depot and billing move from kilos to grams together: what is deployed and queued would break"
edit depot/events.go '{ sub(/"kilos"/, "\"grams\""); print }'
edit billing/charges.py '{ sub(/kilos/, "grams"); print }'
run 1 diff
git checkout --quiet .

printf '\n== 2. depot adds v2 and sends only that: the type of v1 stays, and nobody gets it\n'
cat >>depot/events.go <<'GO'

// ParcelWeighedV2 has the exact weight.
type ParcelWeighedV2 struct {
	ParcelID string `json:"parcel_id"`
	Grams    int    `json:"grams"`
}
GO
to_v2='sub(/v1/, "v2"); sub(/Weighed/, "WeighedV2"); sub(/Kilos: grams . 1000/, "Grams: grams")'
edit depot/scales.go "/weighed.v1/ { $to_v2 } { print }"
run 1 diff

printf '\n== 3. depot sends both, and gives v1 a sunset\n'
git checkout --quiet depot/scales.go
edit depot/scales.go "{ print } /weighed.v1/ { $to_v2; print }"
edit depot/events.go '/^type ParcelWeighed struct/ { print "//\n// @deprecated\n// @sunset 2030-03-01" } { print }'
run 0 diff
commit "Publish exact weights as v2"
run 0 status

printf '\n== 4. billing moves\n'
edit billing/charges.py '{ sub(/kilos/, "grams"); sub(/v1/, "v2"); print }'
run 0 diff
commit "Charge by the gram"

printf '\n== 5. The sunset has come, but v1 cannot stop while tracking listens to it\n'
EVCOMPAT_TODAY=2030-03-01
edit depot/scales.go '!/weighed.v1/'
run 1 diff
git checkout --quiet .

printf '\n== 6. tracking moves, and v1 stops\n'
edit tracking/arrivals.go '{ sub(/v1/, "v2"); print }'
run 0 diff
commit "Track v2"
edit depot/scales.go '!/weighed.v1/'
run 0 diff
