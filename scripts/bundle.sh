#!/usr/bin/env bash
# `cargo xtask bundle`, from any folder.
manifest="$(dirname "$(readlink -f "$0")")/../Cargo.toml"
exec cargo run --quiet --profile test --manifest-path "$manifest" --package xtask -- \
    --manifest-path "$manifest" bundle "$@"
