#!/usr/bin/env bash
# Times each game's bundle against its C++ baseline. Arguments go on to `cargo xtask judge`.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
mkdir -p target/baselines
for source in scripts/baselines/*.cpp; do
    game=$(basename "$source" .cpp)
    g++ -O2 -o "target/baselines/$game" "$source"
    cargo xtask judge "$game" --against "target/baselines/$game" "$@"
done
