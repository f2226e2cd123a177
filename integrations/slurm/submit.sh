#!/usr/bin/env bash
# Submits a campaign to Slurm: a job array that fuzzes into one shared folder, an optional GPU job
# that replays the findings, and a last job that merges and reports. Prints the jobs' ids.
set -euo pipefail

usage() {
  cat >&2 <<'END'
usage: submit.sh --out DIR [OPTION...] [-- FLAG FOR addrfuzz fuzz...]

  --out DIR        the campaign; all nodes must see it
  --tasks N        tasks in the array (default: 4)
  --cpus N         cores for each task (default: 4)
  --time SECONDS   how long each task fuzzes (default: 3600)
  --merge DIR      another campaign to merge in at the end; repeatable
  --gpu FLAG       replay on a GPU, in a job with this sbatch flag, as in --gpu --gres=gpu:1; repeatable
  --sbatch FLAG    a flag for every job, as in --sbatch --account=compilers; repeatable
  --addrfuzz PATH  the program; all nodes must see it (default: addrfuzz on PATH)
END
  exit 2
}

here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
out='' tasks=4 cpus=4 seconds=3600 program=addrfuzz merge=() gpu=() common=()
while (($#)) && [[ $1 != -- ]]; do
  (($# >= 2)) || usage
  case $1 in
  --out) out=$2 ;;
  --tasks) tasks=$2 ;;
  --cpus) cpus=$2 ;;
  --time) seconds=$2 ;;
  --merge) merge+=("$2") ;;
  --gpu) gpu+=("$2") ;;
  --sbatch) common+=("$2") ;;
  --addrfuzz) program=$2 ;;
  *) usage ;;
  esac
  shift 2
done
[[ -n $out && "$tasks $cpus $seconds" =~ ^[1-9][0-9]*\ [1-9][0-9]*\ [1-9][0-9]*$ ]] || usage
flags=("${@:2}")
found=$(command -v "$program") || { echo "submit.sh: cannot find $program" >&2 && exit 2; }
program=$(readlink -f "$found")

# Bad flags and a foreign folder are refused here, and not by every task after hours in the queue.
"$program" fuzz --out "$out" --time 0 --jobs 1 "${flags[@]}" >/dev/null || (($? == 1)) || exit 2
mkdir -p "$out/logs"

submit() {
  local name=$1 id
  shift
  id=$(sbatch --parsable --job-name "addrfuzz-$name" --output "${out//%/%%}/logs/$name-%j.txt" \
    --open-mode append "${common[@]}" "$@") || exit 2
  echo "${id%%;*}"
}

# With ten minutes to spare, for triage when there is a baseline.
last=$(submit fuzz --array "1-$tasks" --cpus-per-task "$cpus" --time $((seconds / 60 + 10)) \
  "$here/fuzz.sbatch" "$program" "$out" --time "$seconds" "${flags[@]}")
echo "fuzz $last"
if ((${#gpu[@]})); then
  last=$(submit replay --dependency "afterany:$last" "${gpu[@]}" "$here/replay.sbatch" "$program" "$out")
  echo "replay $last"
fi
last=$(submit report --dependency "afterany:$last" "$here/report.sbatch" "$program" "$out" "${merge[@]}")
echo "report $last"
