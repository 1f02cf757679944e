#!/bin/sh
# Runs a command beside a private Slurm of one node. Start it as root, in a network namespace of its own.
set -eu
state=$(mktemp -d)
chmod 755 "$state"
daemons=
# shellcheck disable=SC2086 # one word for each
trap 'kill $daemons; wait; rm -rf "$state"' EXIT
ip link set lo up
ip address add 127.0.0.2/8 dev lo

export SLURM_CONF="$state/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.sock
StateSaveLocation=$state
SlurmdSpoolDir=$state
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2
PartitionName=p Nodes=ALL Default=YES State=UP
END

(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged -F -f --socket "$state/munge.sock" --key-file "$state/munge.key" --pid-file "$state/munged.pid" \
    --seed-file "$state/munged.seed" >"$state/munged.log" 2>&1 &
daemons=$!
timeout 20 sh -c "until [ -S '$state/munge.sock' ]; do sleep 0.1; done"
slurmctld -D >"$state/slurmctld.log" 2>&1 &
daemons="$daemons $!"
slurmd -D -N localhost >"$state/slurmd.log" 2>&1 &
daemons="$daemons $!"
timeout 60 sh -c 'until sinfo -h -o %t 2>/dev/null | grep -q "^idle$"; do sleep 0.2; done' || cat "$state"/*.log >&2
timeout 200 "$@"
