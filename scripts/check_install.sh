#!/usr/bin/env bash
# Installs a wheel or a git URL in a clean environment, and runs `graphrec demo` outside the checkout.
#   scripts/check_install.sh "$PWD"/dist/graphrec-*.whl
#   scripts/check_install.sh "git+file://$PWD"
set -euo pipefail
work=$(mktemp -d)
cd "$work"
unset PYTHONPATH "${!NEO4J_@}"
export GRAPHREC_HOME="$work/home"
# This is no address, so no data set's host is asked, and the demo takes ML-100K from its last source.
export GRAPHREC_MOVIELENS_URL=${GRAPHREC_MOVIELENS_URL:-nowhere}
trap '"$work/venv/bin/graphrec" db stop || true; rm -rf "$work"' EXIT

python3.14 -m venv venv
venv/bin/pip install --quiet --no-compile "$1"
venv/bin/graphrec demo | tee demo.txt
grep -q "you liked" demo.txt
venv/bin/graphrec recommend --like "Toy Story" -n 3
venv/bin/graphrec report
