#!/usr/bin/env bash
# run_programs.sh PAWL FOLDER SUFFIX [EMULATOR] runs the tests in C of pawl_c, for a build that has no CTest.
set -euo pipefail
pawl=$(realpath "$1") folder=$(realpath "$2") suffix=$3 emulator=("${@:4}")
tests=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# against CHECK NAME gives a program to the script that checks it.
against() {
  python3 -B "$tests/$1" "$pawl" "${emulator[@]}" "$folder/$2$suffix"
}

"${emulator[@]}" "$folder/commands_from_c$suffix"
"${emulator[@]}" "$folder/worlds_from_c$suffix"
"${emulator[@]}" "$folder/replays_from_c$suffix" "$tests/../golden"
against check_from_c.py replica_from_c
against check_rules_from_c.py rules_from_c
against check_tls_from_c.py tls_from_c
against check_hosting_from_c.py offline_from_c
