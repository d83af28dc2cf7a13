#!/usr/bin/env bash
# The sweep of sweep.sbatch as a job array, whose tasks each start as soon as one GPU is free. Run ./run build
# once, then from the project's folder:
#
#   sbatch examples/sweep-array.sbatch
#
# The tasks share the runs because they have the same --out. If they run out of time, submit it again.
#SBATCH --job-name=warpglass-sweep
#SBATCH --array=0-7
#SBATCH --gres=gpu:1
#SBATCH --time=01:00:00
set -euo pipefail

build/warpglass sweep microlensing/kappa-gamma --backend cuda \
  --set pixels=2048 --set rays=100 \
  --vary kappa=0.05:0.6:20 --vary gamma=0:0.3:20 \
  --out kappa-gamma
