#!/usr/bin/env bash
# A 20 × 20 κ–γ sweep on eight GPUs. Run ./run build once, then from the project's folder:
#
#   sbatch examples/sweep.sbatch
#
# If the job runs out of time, submit it again: it does only what is missing.
#SBATCH --job-name=warpglass-sweep
#SBATCH --ntasks=8
#SBATCH --gpus-per-task=1
#SBATCH --time=01:00:00
set -euo pipefail

# sweep-array.sbatch does the same as a job array. Under another scheduler, replace srun with mpirun.
srun build/warpglass sweep microlensing/kappa-gamma --backend cuda \
  --set pixels=2048 --set rays=100 \
  --vary kappa=0.05:0.6:20 --vary gamma=0:0.3:20 \
  --out kappa-gamma
