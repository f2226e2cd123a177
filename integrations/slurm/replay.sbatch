#!/usr/bin/env bash
# Replays the campaign's findings on this node's GPU: replay.sbatch PROGRAM DIR
#SBATCH --time 60
set -u

"$1" replay "$2" || (($? == 1))
