#!/usr/bin/env bash
# Runs sweeps under a real one-node Slurm, in each way that docs/sweeps.md lists, and compares their results with
# a serial sweep's. Argument: the warpglass program. The exit status is 77 if there is no Slurm.
set -euo pipefail
program=$(realpath "$1")
source=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
work=$(mktemp -d /tmp/slurm.XXXXXX) # The path of a socket must be short.
trap '"$source/tests/scripts/slurm_cluster.sh" stop "$work/cluster"; rm -rf "$work"' EXIT
trap 'exit 130' INT TERM
# The test may itself be running in a job of another cluster.
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SALLOC_@}" "${!SRUN_@}"
"$source/tests/scripts/slurm_cluster.sh" start "$work/cluster"
export SLURM_CONF=$work/cluster/slurm.conf
# The contact sheet is slow to draw in software.
export __EGL_VENDOR_LIBRARY_FILENAMES=/no/such/file
cd "$work"

# The examples are submitted as they are. Their build/warpglass swaps CUDA for the CPU, and makes tiny maps with no stars.
mkdir build
ln -s "$source/examples" examples
cat >build/warpglass <<END
#!/usr/bin/env bash
arguments=("\${@/#cuda/cpu}")
exec ${program@Q} "\${arguments[@]}" --threads 1 --set pixels=16 --set rays=1 --set smooth=1
END
chmod +x build/warpglass
sweep="build/warpglass sweep microlensing/kappa-gamma --backend cpu --vary kappa=0.1:0.5:12"

failures=0
fail() {
  echo "FAILED: $*"
  failures=$((failures + 1))
}

# A sweep's table without its timings, and a checksum of its maps.
results_in() { sed 's/,[^,]*$//' "$1/results.csv" && cat "$1"/run-*/*.npy | cksum; }

has_no_jobs() { [[ -z $(squeue --noheader) ]]; }

# submit ARGUMENTS...: runs sbatch, and waits for all the job's tasks. sbatch --wait would poll too seldom.
submit() {
  local job deadline=$((SECONDS + 120))
  job=$(sbatch --parsable "$@") || return
  until has_no_jobs || ((SECONDS > deadline)); do sleep 0.1; done
  cat slurm-"$job"*.out
  [[ $(squeue --noheader --states=all --jobs="$job" --format=%T | sort -u) == COMPLETED ]]
}

# check NAME EXPECTED 'FOLDER...' COMMAND...: the command must succeed, and leave in each folder what EXPECTED has.
check() {
  local name=$1 expected=$2 folders=$3 before=$failures folder
  shift 3
  "$@" >log 2>&1 </dev/null || fail "$name: the exit status is $?"
  for folder in $folders; do
    [[ $(results_in "$folder" 2>&1) == "$(results_in "$expected")" ]] ||
      fail "$name: $folder has $(find "$folder" -name summary.json | wc -l) runs, and differs from the serial sweep"
    rm -rf "$folder"
  done
  if ((failures == before)); then echo "ok: $name"; else cat log; fi
}

# Runs a command line in the shell of `srun --pty bash`, which needs a terminal. The other tasks' shells end at once.
in_terminal() { script --quiet --return --command "srun -n 4 --pty bash -c '[ ! -t 0 ] || $1'" /dev/null; }

$sweep --out serial >log 2>&1
check "srun" serial out srun -n 4 bash -c "$sweep --out out"
check "a shell under srun --pty" serial out in_terminal "$sweep --out out"
check "salloc" serial out salloc -n 4 bash -c "$sweep --out out"
check "a batch script without srun" serial out submit -n 4 --wrap "$sweep --out out"
check "an array with a folder for each task" serial "out-0 out-1 out-2" \
  submit --array=0-2 --wrap "$sweep --out out-\$SLURM_ARRAY_TASK_ID"
check "an array with steps and gaps, two tasks at a time, each with srun" serial out \
  submit --array=1-3:2,8%2 -n 2 --wrap "srun $sweep --out out"

build/warpglass sweep microlensing/kappa-gamma --backend cpu --vary kappa=0.05:0.6:20 --vary gamma=0:0.3:20 \
  --out example >log 2>&1
for example in examples/*.sbatch; do
  check "$example" example kappa-gamma submit "$example"
done
((failures == 0))
