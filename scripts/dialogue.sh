#!/usr/bin/env bash
# Times a dialogue of 100,000 questions: over two plain pipes, and as a whole run of the local judge.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/.."
built=$PWD/target/baselines/dialogue
rounds=9

mkdir -p "$built"
for side in interactor program; do
    gcc -O2 -o "$built/$side" "scripts/baselines/dialogue/$side.c"
done
cargo xtask --help >/dev/null
cd "$built"
echo 100000 >secret.in
[ -p questions ] || mkfifo questions

over_pipes() {
    ./interactor secret.in <questions | ./program >questions
}

# Any problem will do, since the options replace its program and its cases.
in_the_judge() {
    ../../debug/xtask judge easy-game --case secret.in --time-limit 60000 \
        --program ./program --interactor ./interactor >report.txt
}

# The two take turns, so that a change in the machine's speed affects both.
TIMEFORMAT=%R
rm -f ./*.seconds
for _ in $(seq $rounds); do
    for way in over_pipes in_the_judge; do
        { time $way 2>&3; } 3>&2 2>>$way.seconds
    done
done

median() {
    sort -n "$1.seconds" | sed -n "$(((rounds + 1) / 2))p"
}
awk -v pipes="$(median over_pipes)" -v judge="$(median in_the_judge)" \
    'BEGIN { printf "plain pipes %.2f s, the local judge %.2f s: %.1f times as long\n", pipes, judge, judge / pipes }'
