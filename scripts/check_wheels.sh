#!/usr/bin/env bash
# Checks that a plain install needs no compiler, on the given systems or else on all. It needs uv.
#   scripts/check_wheels.sh aarch64-apple-darwin
# Resolving with --only-binary would hide a fault, by choosing older releases than pip does. So the
# versions are chosen freely first, and only then is each required to have a wheel.
set -euo pipefail
cd "$(dirname "$0")/.."
[ $# -gt 0 ] || set -- {x86_64,aarch64}-manylinux_2_28 aarch64-apple-darwin x86_64-pc-windows-msvc

# The wheels of faiss need this macOS.
export MACOSX_DEPLOYMENT_TARGET=15.0

for system in "$@"; do
  echo "$system"
  compile=(uv pip compile --quiet --python-platform "$system" --python-version "$(cat .python-version)")
  "${compile[@]}" pyproject.toml | "${compile[@]}" --only-binary :all: - >/dev/null
done
