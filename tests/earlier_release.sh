#!/bin/bash
# earlier_release.sh PROGRAM COMMIT [FOLDER]: builds that commit, and with it programs, plug-ins, traces and a sweep.
# Then removes the release, and has PROGRAM use them all. FOLDER keeps the build for the next time.
set -euo pipefail
rehearse=$(realpath "$1")
checkout=$(realpath "$(dirname "$0")/..")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
build=$(realpath -m "${3:-$folder/build}")

if [ ! -f "$build/Makefile" ]; then
    mkdir -p "$build"
    git -C "$checkout" archive "$2" | tar x -C "$build"
    (cd "$build" && autoreconf -i 2>/dev/null && ./configure --quiet --prefix="$build/installed" CFLAGS= CXXFLAGS=)
fi
make -s -C "$build" -j"$(nproc)" install >/dev/null
old=$build/installed/bin
cd "$folder"

"$old/rehearse-mpicc" "$build/examples/heat.c" -o heat
"$old/rehearse-mpicc" "$build/examples/task_farm.c" -o farm
programs=("heat 64 2" farm classes)
# Each case of these programs, but for the one that needs MPI 4.
for source in messages collectives windows; do
    "$old/rehearse-mpicc" "$build/tests/mpi/$source.c" -o "$source" -lm
    mapfile -t -O "${#programs[@]}" programs < <(grep -oP 'CASE\(\K(?!version_4)\w+' "$build/tests/mpi/$source.c" | sed "s/^/$source /")
done
"$old/rehearse-mpicxx" "$build/tests/mpi/classes.cpp" -o classes
for binding in MPIF_H USE_MPI USE_MPI_F08; do
    "$old/rehearse-mpifort" -w -D"$binding" "$build/tests/mpi/bindings.F90" -o "$binding"
    programs+=("$binding "{messages,collectives,windows})
done
cc -shared -fPIC -I"$build/installed/include" "$build/examples/bcast_relay.c" -o relay.so

# Prints what the programs print, and each predicted time. Some need one host, on which the default rules have changed.
use() {
    local command=$1 program
    for program in "${programs[@]}"; do
        # shellcheck disable=SC2086 # a program and its arguments
        "$command" run -n 4 --platform cluster:cores=4 --rules smpi --compute none --json=run.json -- ./$program 2>errors |
            sort || { cat errors >&2 && false; }
        echo "$program: $(grep -m 1 '"simulated_time"' run.json)"
    done
    "$command" coll check --plugin ./relay.so >/dev/null
    "$command" run -n 4 --compute none --json=run.json --plugin ./relay.so --coll bcast=relay -- ./USE_MPI collectives 2>errors
    echo "plug-in: $(grep -m 1 '"simulated_time"' run.json) $(grep -c '"algorithm": "relay"' run.json)"
    for trace in heat.rtz heat.trace; do
        echo "$trace: $("$command" replay "$trace" --json 2>/dev/null | grep -m 1 '"simulated_time"')"
    done
    "$command" sweep heat.rtz --vary latency=1us,5us -o sweep.csv >/dev/null 2>sweep.log
    cut -d , -f 1,2 sweep.csv
}

for trace in heat.rtz heat.trace; do
    "$old/rehearse" run -n 4 --compute none --record "$trace" -- ./heat 64 2 >/dev/null 2>&1
done
use "$old/rehearse" >before
rm -r "$build/installed"
use "$rehearse" >after
diff before after
grep '2 of 2 points were kept' sweep.log
echo "What $2 built and stored gives the same $(wc -l <after) lines under $("$rehearse" --version), from ${#programs[@]} runs."
