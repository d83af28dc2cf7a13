#!/usr/bin/env bash
# Starts or stops a one-node Slurm on loopback, whose key, settings and state are all in one folder.
#
#   tests/scripts/slurm_cluster.sh start FOLDER && export SLURM_CONF=FOLDER/slurm.conf
#   tests/scripts/slurm_cluster.sh stop FOLDER
#
# The node claims eight processors and eight GPUs, whatever it has. It uses no cgroups, so it needs no root.
# The exit status is 77 if this machine cannot run it.
set -euo pipefail
PATH=$PATH:/usr/sbin
folder=$(realpath -m "${2:?usage: slurm_cluster.sh start|stop FOLDER}")
export SLURM_CONF=$folder/slurm.conf

skip() {
  echo "skipped: $*"
  exit 77
}

# eventually COMMAND...: tries it for up to 20 seconds.
eventually() {
  local deadline=$((SECONDS + 20))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
has_no_jobs() { [[ -z $(squeue --noheader 2>/dev/null) ]]; }
is_running() { grep -qsF "$folder" "/proc/$1/cmdline"; }
has_ended() { ! is_running "$1"; }

write_settings() {
  local address=$1 node port=$((20000 + RANDOM % 5000 * 2))
  node=$(hostname -s)
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$node($address)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$folder/munge.socket
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/state/slurmctld.pid
SlurmdPidFile=$folder/spool/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core
SchedulerParameters=batch_sched_delay=0,sched_min_interval=0,sched_interval=1
SlurmdParameters=config_overrides
GresTypes=gpu
NodeName=$node NodeAddr=$address CPUs=8 Gres=gpu:8
PartitionName=all Nodes=ALL Default=YES
END
  touch "$folder"/gpu{0..7}
  echo "Name=gpu File=$folder/gpu[0-7]" >"$folder/gres.conf"
  # The plugin for cgroup v2 would ask systemd for a scope, even though nothing uses it.
  printf 'CgroupPlugin=cgroup/v1\nCgroupMountpoint=%s\n' "$folder/cgroup" >"$folder/cgroup.conf"
}

# daemon PROGRAM ARGUMENTS...
daemon() {
  setsid "$@" </dev/null >"$folder/$1.log" 2>&1 &
  echo $! >"$folder/$1.pid"
}

start() {
  local tool address
  for tool in munged slurmctld slurmd sbatch; do
    command -v $tool >/dev/null || skip "$tool is not installed; Debian has it in munge, slurmctld, slurmd and slurm-client"
  done
  # Slurm listens either on every address or on that of the host's name.
  address=$(getent ahostsv4 "$(hostname)" | awk 'NR == 1 { print $1 }') || true
  [[ $address == 127.* ]] || skip "this host's name is not a loopback address, so Slurm would listen on the network"

  mkdir -p "$folder"/{state,spool,cgroup}
  write_settings "$address"
  (umask 077 && head -c 128 /dev/urandom >"$folder/munge.key")
  # Without --force, munged refuses a socket in a folder that other users cannot enter.
  daemon munged --foreground --force --key-file="$folder/munge.key" --socket="$folder/munge.socket" \
    --pid-file="$folder/state/munged.pid" --seed-file="$folder/munge.seed"
  eventually test -S "$folder/munge.socket" || true
  daemon slurmctld -D -c -f "$SLURM_CONF"
  daemon slurmd -D -c -f "$SLURM_CONF"
  eventually is_idle && return
  tail "$folder"/*.log
  stop
  return 1
}

stop() {
  local name id
  [[ -f $folder/slurmctld.pid ]] || return 0
  if is_running "$(<"$folder/slurmctld.pid")"; then
    scancel --full --signal=KILL --partition=all 2>/dev/null || true
    scancel --partition=all 2>/dev/null || true
    eventually has_no_jobs || true
  fi
  for name in slurmd slurmctld munged; do
    id=$(<"$folder/$name.pid")
    if is_running "$id"; then kill "$id"; fi
    eventually has_ended "$id" || kill -KILL "$id"
  done
}

case $1 in
  start) start ;;
  stop) stop ;;
  *) echo "usage: slurm_cluster.sh start|stop FOLDER" >&2 && exit 2 ;;
esac
