#!/usr/bin/env bash
# Merges any other campaigns in and writes the report: report.sbatch PROGRAM DIR [OTHER...]
#SBATCH --time 30
set -eu

"$1" merge --out "$2" "${@:2}"
"$1" report "$2"
