#!/usr/bin/env bash
# Start a one-node SLURM that can reach only loopback, and run slurm.py on it.
# Needs root, and Debian's slurm-wlm, munge and iproute2. The system's own settings are not used.
set -euo pipefail
if [[ ${1-} != inside ]]; then
    exec unshare --net --pid --fork --kill-child --mount-proc "$0" inside
fi
cd "$(dirname "$0")/../.."
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # With 127.0.0.1 alone, glibc resolves no address at all.
work=$(mktemp -d)
chmod 755 "$work"
mkdir "$work/state" "$work/spool"
host=$(hostname -s)

mungekey --create --keyfile "$work/munge.key"
munged --force --key-file "$work/munge.key" --socket "$work/munge.socket" \
    --pid-file "$work/munge.pid" --log-file "$work/munge.log" --seed-file "$work/munge.seed"

# Two devices that every machine has stand in for GPUs.
printf 'Name=gpu File=/dev/%s\n' null zero >"$work/gres.conf"
cat >"$work/slurm.conf" <<CONF
ClusterName=loopback
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=86400
GresTypes=gpu
NodeName=$host NodeAddr=127.0.0.1 CPUs=2 RealMemory=64000 Gres=gpu:2
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
mount --bind "$work" /etc/slurm  # Only within this namespace. The plugin would drop SLURM_CONF.
slurmctld
slurmd
PYTHONPATH=tests .venv/bin/python tests/acceptance/slurm.py "$work"
