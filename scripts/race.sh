#!/usr/bin/env bash
# Times each game's bundle against its rivals, then `common` against Rust's usual idiom.
# Any arguments are passed to `cargo xtask judge`.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
built=$PWD/target/baselines
mkdir -p "$built/example/src"

for source in scripts/baselines/textbook/*.cpp scripts/baselines/tuned/*.c; do
    game=$(basename "${source%.*}")
    case $source in
        *.c) gcc -O2 -w -o "$built/rival" "$source" ;;
        *) g++ -O2 -o "$built/rival" "$source" ;;
    esac
    printf '\nAgainst %s\n' "$source"
    cargo xtask judge "$game" --against target/baselines/rival "$@"
done

cat >"$built/example/Cargo.toml" <<TOML
package = { name = "example", edition = "2021" }
dependencies.common.path = "../../../crates/common"
[workspace]
TOML

# Races the example NAME of `common` on the input from stdin. The example becomes a problem of its
# own, so that it is bundled like any other.
race_example() {
    local name=$1 case=$built/$2
    cat >"$case.in"
    cp "crates/common/examples/$name.rs" "$built/example/src/main.rs"
    rustc --edition 2021 -O -o "$built/rival" "scripts/baselines/$name.rs"
    "$built/rival" <"$case.in" >"$case.out"
    printf '\nAgainst scripts/baselines/%s.rs\n' "$name"
    cargo xtask judge example --manifest-path "$built/example/Cargo.toml" \
        --case "$case.in" --against target/baselines/rival "${@:3}"
}

for digits in 9 18; do
    awk -v digits="$digits" '
        function nine() { return int(rand() * 1e9) }
        function number() {
            return (rand() < 0.5 ? "-" : "") (1 + nine()) (digits > 9 ? sprintf("%09d", nine()) : "")
        }
        BEGIN { srand(1); print 1000000; for (n = 0; n < 1e6; n++) print number(), number() }
    ' | race_example pairs "up-to-1e$digits" "$@"
done

awk '
    function word(letters) { return letters ? sprintf("%c", 97 + int(rand() * 26)) word(letters - 1) : "" }
    BEGIN { srand(1); print 1000000; for (n = 0; n < 1e6; n++) print word(1 + int(rand() * 10)) }
' | race_example words words "$@"
