#!/usr/bin/env bash
# One task of the array: fuzz.sbatch PROGRAM DIR [FLAG...]
#SBATCH --requeue
set -u

# Each start draws its own seed, so a requeued task repeats nothing.
"$1" fuzz --out "$2" --jobs "${SLURM_CPUS_PER_TASK:-1}" "${@:3}" &
# Slurm signals this script, and addrfuzz should have the time to save its counts.
trap 'kill -TERM $! && wait $!; exit' TERM
wait $!
# Findings are what the task is for, not its failure.
exit $(($? == 1 ? 0 : $?))
