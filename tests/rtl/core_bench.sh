#!/usr/bin/env bash
# Runs the test bench of docs/reuse.md, and then shows that it can fail.
# Usage: core_bench.sh ZAFFRE FOLDER
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."

"$1" vectors "$2"
mapfile -t sources < <(sed 's|^|rtl/core/|' rtl/core/sources.txt)
verilator --binary --assert --timescale 1ns/1ps --Mdir "$2" --top-module core_bench -Ihost \
    -MAKEFLAGS "OPT_FAST=-O0 OPT_GLOBAL=-O0 VM_PARALLEL_BUILDS=0" "${sources[@]}" sim/core_bench.sv >/dev/null
cd "$2"
./Vcore_bench | grep "All 16 results are right"

sed -i '4s/ [0-9a-f]*/ 0000abcd/' results.hex
ulimit -c 0
(./Vcore_bench || true) 2>&1 | grep "word 1 of slot 3 is wrong"
