#!/bin/bash
# installed.sh PREFIX: tries an installed Rehearse as an ordinary user, in an empty folder.
set -euo pipefail
prefix=$1
if [ "$(id -u)" -eq 0 ]; then
    exec setpriv --reuid=nobody --regid=nogroup --clear-groups --reset-env bash -c "$(cat "$0")" "$0" "$prefix"
fi
export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig HYDRA_IFACE=lo UCX_TLS=self,posix
examples=$prefix/share/rehearse/examples
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

rehearse --version | grep "^rehearse $(pkg-config --modversion rehearse-mpi)$"
rehearse replay lammps-melt --platform gigabit-ethernet | grep 'Predicted time: 1.063 s'
rehearse coll explain allreduce ring -n 4 | grep 'Round 6'
rehearse coll check --plugin "$examples/bcast_relay.c"

rehearse-mpicc "$examples/task_farm.c" -o farm
rehearse run -n 3 -- ./farm 2>/dev/null | grep 'worker 2 did'
eval "cc \"\$examples/heat.c\" $(pkg-config --cflags --libs rehearse-mpi) -o heat"
rehearse run -n 4 -- ./heat 64 2 2>/dev/null | grep 'heat 2787.500'

eval "cc \"\$examples/compare_platforms.c\" $(pkg-config --cflags --libs rehearse) -o compare"
./compare lammps-melt fat-tree: gigabit-ethernet | grep '1.063 s'
{ ./compare lammps-melt absent.xml 2>&1 || true; } | grep '^absent.xml: '

mpicc.openmpi "$examples/ping_pong.c" -o ping_pong
rehearse run -n 2 -- ./ping_pong 2>&1 | grep 'Predicted time'

mpicc.mpich "$prefix/share/rehearse/traces/rma-halo.c" -o halo
rehearse record -o halo.rtz -- mpirun.mpich -n 2 ./halo
rehearse replay halo.rtz --json | grep '"ranks": 2,'

# Debian's Python has pandas. It searches /usr by itself.
[ "$prefix" = /usr ] || PYTHONPATH=$(dirname "$prefix"/lib/python3*/*-packages/rehearse)
PYTHONPATH=${PYTHONPATH:-} MPLBACKEND=agg MPLCONFIGDIR=$folder /usr/bin/python3 -W ignore -c '
import json, sys
for cell in json.load(open(sys.argv[1]))["cells"]:
    exec("".join(cell["source"]) if cell["cell_type"] == "code" else "")
' "$examples/network_study.ipynb" | grep '^Buy '

man -M "$prefix/share/man" rehearse | grep -- '--ranks-per-host N' >/dev/null
man -M "$prefix/share/man" rehearse-mpicxx | grep REHEARSE_CXX
man -M "$prefix/share/man" 3 rehearse | grep rehearse_replay >/dev/null
test -f "$examples/../docs/pictures/net.svg"
test -f "$prefix/share/bash-completion/completions/rehearse"
# It never stands in for the machine's own MPI.
[ "$prefix" = /usr ] || test -z "$(find "$prefix"/{bin,lib,include} -maxdepth 1 \( -name 'mpi*' -o -name 'libmpi*' \))"
echo "The copy in $prefix works."
