#!/usr/bin/env bash
# Times each game's bundle against its rivals, then `common` against Rust's usual idiom.
# Arguments go on to `cargo xtask judge`.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
built=$PWD/target/baselines
mkdir -p "$built/pairs/src"

for source in scripts/baselines/textbook/*.cpp scripts/baselines/tuned/*.c; do
    game=$(basename "${source%.*}")
    case $source in
        *.c) gcc -O2 -w -o "$built/rival" "$source" ;;
        *) g++ -O2 -o "$built/rival" "$source" ;;
    esac
    printf '\nAgainst %s\n' "$source"
    cargo xtask judge "$game" --against target/baselines/rival "$@"
done

# The example becomes a problem of its own, so that it is bundled like any other.
cp crates/common/examples/pairs.rs "$built/pairs/src/main.rs"
cat >"$built/pairs/Cargo.toml" <<TOML
package = { name = "pairs", edition = "2021" }
dependencies.common.path = "../../../crates/common"
[workspace]
TOML
rustc --edition 2021 -O -o "$built/rival" scripts/baselines/pairs.rs
printf '\nAgainst scripts/baselines/pairs.rs\n'
for digits in 9 18; do
    case=$built/up-to-1e$digits
    awk -v digits="$digits" '
        function nine() { return int(rand() * 1e9) }
        function number() {
            return (rand() < 0.5 ? "-" : "") (1 + nine()) (digits > 9 ? sprintf("%09d", nine()) : "")
        }
        BEGIN { srand(1); print 1000000; for (n = 0; n < 1e6; n++) print number(), number() }
    ' >"$case.in"
    "$built/rival" <"$case.in" >"$case.out"
    cargo xtask judge pairs --manifest-path "$built/pairs/Cargo.toml" \
        --case "$case.in" --against target/baselines/rival "$@"
done
