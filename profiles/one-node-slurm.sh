#!/usr/bin/env bash
# Runs a command against a real one-node Slurm on loopback, and stops it again:
#
#     profiles/one-node-slurm.sh COMMAND...
#
# Needs root, and Debian's slurm-wlm and munge. It keeps its own key, state and settings in a
# temporary folder, and touches no Slurm that the machine may already have.
set -euo pipefail

top=$(mktemp -d)
chmod 755 "$top"
mkdir "$top/state" "$top/spool" "$top/bin"
export SLURM_CONF=$top/slurm.conf
# Snakemake's executor clears every SLURM_ variable, so the clients are told of this file by wrappers.
for client in sacct sacctmgr sbatch scancel scontrol sinfo squeue srun; do
  printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$SLURM_CONF" "$(command -v $client)" >"$top/bin/$client"
  chmod +x "$top/bin/$client"
done
export PATH=$top/bin:$PATH
daemons=()
stop() {
  scancel --user root 2>/dev/null || true
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$top"
}
trap stop EXIT

# The node claims the memory that the profile asks for, which is for a far larger study.
cat >"$SLURM_CONF" <<CONF
ClusterName=one
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=${SLURM_PORT:-16817}
SlurmdPort=$((${SLURM_PORT:-16817} + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$top/munge.socket
StateSaveLocation=$top/state
SlurmdSpoolDir=$top/spool
SlurmctldPidFile=$top/slurmctld.pid
SlurmdPidFile=$top/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc) RealMemory=64000
PartitionName=main Nodes=ALL Default=YES
CONF

mungekey --create --keyfile "$top/munge.key"
munged --foreground --socket "$top/munge.socket" --key-file "$top/munge.key" \
  --pid-file "$top/munged.pid" --seed-file "$top/munge.seed" >"$top/munged.log" 2>&1 &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  "$daemon" -D >"$top/$daemon.log" 2>&1 &
  daemons+=($!)
done

for _ in {1..30}; do
  if [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ]; then
    "$@"
    exit
  fi
  sleep 1
done
tail "$top"/*.log >&2
echo "Error: Slurm did not start." >&2
exit 1
