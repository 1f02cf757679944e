AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/src -iquote $(srcdir)/include -DRH_DATA_DIR="\"$(pkgdatadir)\"" \
	-DRH_LIB_DIR="\"$(pkglibdir)\"" -DRH_SOURCE_DIR="\"$(srcdir)\"" -DRH_INCLUDE_DIR="\"$(includedir)\"" $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
AM_CXXFLAGS = -std=c++17 $(WARNINGS) $(SIMGRID_CFLAGS)
LDADD = librehearse.a $(SIMGRID_LIBS) $(DEPS_LIBS)
ARFLAGS = cr

bin_PROGRAMS = rehearse
rehearse_SOURCES = \
	src/cli/arguments.c \
	src/cli/arguments.h \
	src/cli/calibrate.c \
	src/cli/coll.c \
	src/cli/coll.h \
	src/cli/coll_check.c \
	src/cli/coll_compare.c \
	src/cli/coll_explain.c \
	src/cli/coll_list.c \
	src/cli/commands.h \
	src/cli/convert.c \
	src/cli/info.c \
	src/cli/launch.c \
	src/cli/launch.h \
	src/cli/machine.c \
	src/cli/machine.h \
	src/cli/main.c \
	src/cli/options.c \
	src/cli/options.h \
	src/cli/platform.c \
	src/cli/plugin.c \
	src/cli/plugin.h \
	src/cli/prediction.c \
	src/cli/prediction.h \
	src/cli/preload.c \
	src/cli/preload.h \
	src/cli/record.c \
	src/cli/replay.c \
	src/cli/run.c \
	src/cli/shipped.c \
	src/cli/shipped.h \
	src/cli/sweep.c \
	src/cli/sweep.h \
	src/cli/sweep_points.c \
	src/cli/sweep_slurm.c \
	src/cli/terminal.c \
	src/cli/terminal.h \
	src/cli/tolerance.c \
	src/cli/trace_output.c \
	src/cli/trace_output.h

# The library holds C++, so its users link with the C++ compiler.
nodist_EXTRA_rehearse_SOURCES = link-as.cpp
nodist_EXTRA_tests_unit_tests_SOURCES = link-as.cpp

noinst_LIBRARIES = librehearse.a
librehearse_a_SOURCES = \
	src/action/action.c \
	src/action/action.h \
	src/action/check.c \
	src/action/check.h \
	src/action/codec.c \
	src/action/codec.h \
	src/action/definitions.c \
	src/action/definitions.h \
	src/action/kept.c \
	src/action/kept.h \
	src/action/origin.c \
	src/action/origin.h \
	src/action/persistent.c \
	src/action/persistent.h \
	src/action/shape.c \
	src/action/shape.h \
	src/action/source.h \
	src/analysis/calibration.c \
	src/analysis/calibration.h \
	src/analysis/comparison.c \
	src/analysis/comparison.h \
	src/analysis/diagnosis.c \
	src/analysis/diagnosis.h \
	src/analysis/sweep.c \
	src/analysis/sweep.h \
	src/analysis/tolerance.c \
	src/analysis/tolerance.h \
	src/base/agenda.c \
	src/base/agenda.h \
	src/base/arrays.c \
	src/base/arrays.h \
	src/base/children.c \
	src/base/children.h \
	src/base/error.c \
	src/base/error.h \
	src/base/file_head.c \
	src/base/file_head.h \
	src/base/heap.c \
	src/base/heap.h \
	src/base/keyed_queues.c \
	src/base/keyed_queues.h \
	src/base/limits.h \
	src/base/lines.c \
	src/base/lines.h \
	src/base/notes.c \
	src/base/notes.h \
	src/base/output_file.c \
	src/base/output_file.h \
	src/base/place.h \
	src/base/pool.c \
	src/base/pool.h \
	src/base/progress.h \
	src/base/quantity.c \
	src/base/quantity.h \
	src/base/scratch_file.c \
	src/base/scratch_file.h \
	src/base/size_table.c \
	src/base/size_table.h \
	src/base/spelling.c \
	src/base/spelling.h \
	src/base/texts.h \
	src/base/units.c \
	src/base/units.h \
	src/channel/arena.c \
	src/channel/arena.h \
	src/channel/arithmetic.c \
	src/channel/arithmetic.h \
	src/channel/channel.h \
	src/coll/algorithm.c \
	src/coll/algorithm.h \
	src/coll/algorithms/allgather_bruck.c \
	src/coll/algorithms/allgather_circulant.c \
	src/coll/algorithms/allgather_flat.c \
	src/coll/algorithms/allgather_gather_then_bcast.c \
	src/coll/algorithms/allgather_neighbor_exchange.c \
	src/coll/algorithms/allgather_pat.c \
	src/coll/algorithms/allgather_recursive_doubling.c \
	src/coll/algorithms/allgather_ring.c \
	src/coll/algorithms/allgather_sparbit.c \
	src/coll/algorithms/allreduce_bine.c \
	src/coll/algorithms/allreduce_circulant.c \
	src/coll/algorithms/allreduce_double_binary_tree.c \
	src/coll/algorithms/allreduce_flat.c \
	src/coll/algorithms/allreduce_rabenseifner.c \
	src/coll/algorithms/allreduce_rabenseifner_halves.c \
	src/coll/algorithms/allreduce_recursive_doubling.c \
	src/coll/algorithms/allreduce_recursive_multiplying.c \
	src/coll/algorithms/allreduce_reduce_then_bcast.c \
	src/coll/algorithms/allreduce_ring.c \
	src/coll/algorithms/allreduce_swing.c \
	src/coll/algorithms/allreduce_two_level.c \
	src/coll/algorithms/alltoall_bruck.c \
	src/coll/algorithms/alltoall_flat.c \
	src/coll/algorithms/alltoall_pairwise.c \
	src/coll/algorithms/alltoall_scattered.c \
	src/coll/algorithms/barrier_central.c \
	src/coll/algorithms/barrier_dissemination.c \
	src/coll/algorithms/barrier_double_ring.c \
	src/coll/algorithms/barrier_flat.c \
	src/coll/algorithms/barrier_recursive_doubling.c \
	src/coll/algorithms/barrier_tree.c \
	src/coll/algorithms/barrier_two_level.c \
	src/coll/algorithms/bcast_binary.c \
	src/coll/algorithms/bcast_bine.c \
	src/coll/algorithms/bcast_binomial.c \
	src/coll/algorithms/bcast_binomial_doubling.c \
	src/coll/algorithms/bcast_chain.c \
	src/coll/algorithms/bcast_circulant.c \
	src/coll/algorithms/bcast_double_binary_tree.c \
	src/coll/algorithms/bcast_flat.c \
	src/coll/algorithms/bcast_k_nomial.c \
	src/coll/algorithms/bcast_scatter_doubling.c \
	src/coll/algorithms/bcast_scatter_ring.c \
	src/coll/algorithms/bcast_split_binary.c \
	src/coll/algorithms/bcast_two_level.c \
	src/coll/algorithms/gather_binomial.c \
	src/coll/algorithms/gather_flat.c \
	src/coll/algorithms/gather_handshake.c \
	src/coll/algorithms/gather_linear.c \
	src/coll/algorithms/inter_direct.c \
	src/coll/algorithms/inter_leaders.c \
	src/coll/algorithms/neighbor_flat.c \
	src/coll/algorithms/reduce_binary.c \
	src/coll/algorithms/reduce_bine.c \
	src/coll/algorithms/reduce_binomial.c \
	src/coll/algorithms/reduce_chain.c \
	src/coll/algorithms/reduce_circulant.c \
	src/coll/algorithms/reduce_double_binary_tree.c \
	src/coll/algorithms/reduce_flat.c \
	src/coll/algorithms/reduce_in_order_binary.c \
	src/coll/algorithms/reduce_k_nomial.c \
	src/coll/algorithms/reduce_linear.c \
	src/coll/algorithms/reduce_rabenseifner.c \
	src/coll/algorithms/reduce_scatter_butterfly.c \
	src/coll/algorithms/reduce_scatter_butterfly_permuted.c \
	src/coll/algorithms/reduce_scatter_circulant.c \
	src/coll/algorithms/reduce_scatter_flat.c \
	src/coll/algorithms/reduce_scatter_pairwise.c \
	src/coll/algorithms/reduce_scatter_pat.c \
	src/coll/algorithms/reduce_scatter_recursive_doubling.c \
	src/coll/algorithms/reduce_scatter_recursive_halving.c \
	src/coll/algorithms/reduce_scatter_reduce_then_scatter.c \
	src/coll/algorithms/reduce_scatter_ring.c \
	src/coll/algorithms/reduce_two_level.c \
	src/coll/algorithms/scan_chain.c \
	src/coll/algorithms/scan_flat.c \
	src/coll/algorithms/scan_recursive_doubling.c \
	src/coll/algorithms/scan_shift.c \
	src/coll/algorithms/scan_tree.c \
	src/coll/algorithms/scan_two_level.c \
	src/coll/algorithms/scatter_binomial.c \
	src/coll/algorithms/scatter_flat.c \
	src/coll/algorithms/scatter_linear.c \
	src/coll/between_groups.c \
	src/coll/between_groups.h \
	src/coll/call.c \
	src/coll/catalogue.c \
	src/coll/catalogue.h \
	src/coll/choice.c \
	src/coll/choice.h \
	src/coll/layout.c \
	src/coll/layout.h \
	src/coll/peers.c \
	src/coll/peers.h \
	src/coll/phases.c \
	src/coll/phases.h \
	src/coll/proof/check.c \
	src/coll/proof/check.h \
	src/coll/proof/dry_run.c \
	src/coll/proof/dry_run.h \
	src/coll/proof/state.h \
	src/coll/proof/story.c \
	src/coll/proof/story.h \
	src/coll/proof/symbols.c \
	src/coll/proof/symbols.h \
	src/coll/proof/trial.c \
	src/coll/proof/trial.h \
	src/coll/proof/verdict.c \
	src/coll/rules.c \
	src/coll/rules.h \
	src/coll/rules_text.c \
	src/coll/shifted_trees.c \
	src/coll/shifted_trees.h \
	src/coll/spread.c \
	src/coll/spread.h \
	src/coll/steps.c \
	src/coll/two_level.h \
	src/engine/engine.h \
	src/engine/platform.cpp \
	src/engine/run.cpp \
	src/engine/state.hpp \
	src/fold/fold.c \
	src/fold/fold.h \
	src/fold/ranges.c \
	src/fold/ranges.h \
	src/live/commons.c \
	src/live/commons.h \
	src/live/feeder.c \
	src/live/feeder.h \
	src/live/fitness.c \
	src/live/fitness.h \
	src/live/meetings.c \
	src/live/meetings.h \
	src/live/parcels.c \
	src/live/parcels.h \
	src/live/processes.c \
	src/live/processes.h \
	src/live/recording.c \
	src/live/recording.h \
	src/live/remarks.c \
	src/live/remarks.h \
	src/live/run.c \
	src/live/run.h \
	src/live/sites.c \
	src/live/sites.h \
	src/net/flows.c \
	src/net/flows.h \
	src/net/model.h \
	src/net/routes.c \
	src/net/routes.h \
	src/net/sharing.c \
	src/net/sharing.h \
	src/net/sharing_exact.c \
	src/net/sharing_hub.c \
	src/platform/contents.c \
	src/platform/contents.h \
	src/platform/document.c \
	src/platform/document.h \
	src/platform/edits.c \
	src/platform/edits.h \
	src/platform/export.c \
	src/platform/export.h \
	src/platform/grammar.c \
	src/platform/grammar.h \
	src/platform/hostfile.c \
	src/platform/hostfile.h \
	src/platform/placement.c \
	src/platform/placement.h \
	src/platform/platform.c \
	src/platform/platform.h \
	src/platform/reachability.c \
	src/platform/reachability.h \
	src/platform/setting_keys.c \
	src/platform/setting_keys.h \
	src/platform/settings.c \
	src/platform/settings.h \
	src/platform/spec.c \
	src/platform/spec.h \
	src/platform/topology.c \
	src/platform/topology.h \
	src/platform/upgrade.c \
	src/platform/upgrade.h \
	src/report/calibration.c \
	src/report/calibration.h \
	src/report/catalogue.c \
	src/report/catalogue.h \
	src/report/chart.c \
	src/report/chart.h \
	src/report/comparison.h \
	src/report/comparison_picture.c \
	src/report/comparison_text.c \
	src/report/contents.c \
	src/report/contents.h \
	src/report/findings.c \
	src/report/heat_map.c \
	src/report/heat_map.h \
	src/report/json.c \
	src/report/page.c \
	src/report/page.h \
	src/report/paje.c \
	src/report/perfetto.c \
	src/report/plain.c \
	src/report/plain.h \
	src/report/platform.h \
	src/report/platform_picture.c \
	src/report/platform_text.c \
	src/report/report.h \
	src/report/rounds.h \
	src/report/rounds_picture.c \
	src/report/rounds_text.c \
	src/report/run_page.c \
	src/report/summary.c \
	src/report/sweep.h \
	src/report/sweep_picture.c \
	src/report/sweep_text.c \
	src/report/timeline.h \
	src/report/timeline_data.c \
	src/report/traffic.c \
	src/sim/accounts.c \
	src/sim/accounts.h \
	src/sim/assumptions.c \
	src/sim/backlog.c \
	src/sim/backlog.h \
	src/sim/collective.c \
	src/sim/collective.h \
	src/sim/collective_data.c \
	src/sim/collective_data.h \
	src/sim/comm.c \
	src/sim/comm.h \
	src/sim/completion.c \
	src/sim/completion.h \
	src/sim/ending.c \
	src/sim/journal.c \
	src/sim/journal.h \
	src/sim/live.h \
	src/sim/live_rank.c \
	src/sim/live_rank.h \
	src/sim/lone_call.c \
	src/sim/lone_call.h \
	src/sim/matching.c \
	src/sim/matching.h \
	src/sim/passage.c \
	src/sim/passage.h \
	src/sim/path.h \
	src/sim/point_to_point.c \
	src/sim/point_to_point.h \
	src/sim/probe.c \
	src/sim/probe.h \
	src/sim/rank.c \
	src/sim/regions.c \
	src/sim/regions.h \
	src/sim/request.c \
	src/sim/request.h \
	src/sim/sim.c \
	src/sim/sim.h \
	src/sim/sparse.c \
	src/sim/sparse.h \
	src/sim/state.h \
	src/sim/task.c \
	src/sim/task.h \
	src/sim/transfer.c \
	src/sim/transfer.h \
	src/sim/window.c \
	src/sim/window.h \
	src/sim/window_active.c \
	src/sim/window_data.c \
	src/sim/window_message.c \
	src/sim/window_passive.c \
	src/sim/window_state.h \
	src/trace/census.c \
	src/trace/census.h \
	src/trace/draft.c \
	src/trace/draft.h \
	src/trace/dumpi/bytes.h \
	src/trace/dumpi/collectives.c \
	src/trace/dumpi/dumpi.h \
	src/trace/dumpi/functions.c \
	src/trace/dumpi/functions.h \
	src/trace/dumpi/handles.c \
	src/trace/dumpi/handles.h \
	src/trace/dumpi/membership.c \
	src/trace/dumpi/membership.h \
	src/trace/dumpi/messages.c \
	src/trace/dumpi/meta.c \
	src/trace/dumpi/meta.h \
	src/trace/dumpi/rank.h \
	src/trace/dumpi/reader.c \
	src/trace/dumpi/stream.c \
	src/trace/dumpi/stream.h \
	src/trace/dumpi/types.c \
	src/trace/dumpi/types.h \
	src/trace/dumpi/windows.c \
	src/trace/logs/events.c \
	src/trace/logs/events.h \
	src/trace/logs/files.c \
	src/trace/logs/files.h \
	src/trace/logs/logs.h \
	src/trace/logs/reader.c \
	src/trace/logs/writes.c \
	src/trace/logs/writes.h \
	src/trace/native/call.c \
	src/trace/native/call.h \
	src/trace/native/drain.c \
	src/trace/native/drain.h \
	src/trace/native/fields.c \
	src/trace/native/fields.h \
	src/trace/native/header.h \
	src/trace/native/header_reader.c \
	src/trace/native/header_writer.c \
	src/trace/native/native.h \
	src/trace/native/numbers.c \
	src/trace/native/numbers.h \
	src/trace/native/packed.h \
	src/trace/native/packed_file.c \
	src/trace/native/packed_file.h \
	src/trace/native/packed_reader.c \
	src/trace/native/packed_writer.c \
	src/trace/native/text_reader.c \
	src/trace/native/text_writer.c \
	src/trace/native/verbs.c \
	src/trace/native/verbs.h \
	src/trace/native/words.c \
	src/trace/native/words.h \
	src/trace/numbering.c \
	src/trace/numbering.h \
	src/trace/otf2/archive.c \
	src/trace/otf2/archive.h \
	src/trace/otf2/calls.c \
	src/trace/otf2/calls.h \
	src/trace/otf2/collectives.c \
	src/trace/otf2/messages.c \
	src/trace/otf2/otf2.h \
	src/trace/otf2/rank.c \
	src/trace/otf2/rank.h \
	src/trace/otf2/reader.c \
	src/trace/otf2/sizes.c \
	src/trace/otf2/sizes.h \
	src/trace/otf2/survey.c \
	src/trace/otf2/survey.h \
	src/trace/otf2/tables.c \
	src/trace/otf2/tables.h \
	src/trace/otf2/windows.c \
	src/trace/spool.c \
	src/trace/spool.h \
	src/trace/store.c \
	src/trace/store.h \
	src/trace/ti/collectives.c \
	src/trace/ti/decoder.c \
	src/trace/ti/decoder.h \
	src/trace/ti/files.c \
	src/trace/ti/files.h \
	src/trace/ti/line.c \
	src/trace/ti/line.h \
	src/trace/ti/point_to_point.c \
	src/trace/ti/reader.c \
	src/trace/ti/renumber.c \
	src/trace/ti/renumber.h \
	src/trace/ti/requests.c \
	src/trace/ti/survey.c \
	src/trace/ti/survey.h \
	src/trace/ti/ti.h \
	src/trace/ti/verbs.c \
	src/trace/ti/verbs.h \
	src/trace/ti/writer.c \
	src/trace/ti/writer.h \
	src/trace/trace.c \
	src/trace/trace.h

librehearse_a_CFLAGS = $(AM_CFLAGS) $(WHOLE_PROGRAM)
rehearse_LDFLAGS = $(WHOLE_PROGRAM) -Wl,--dynamic-list=$(srcdir)/src/coll/public.list
EXTRA_rehearse_DEPENDENCIES = src/coll/public.list
pkginclude_HEADERS = include/rehearse/call.h include/rehearse/coll.h include/rehearse/collective.h \
	include/rehearse/steps.h

# Text that the program carries, so that it needs no file of its own at run time.
EMBEDDED = rules/mpich.rules rules/openmpi.rules rules/smpi.rules src/report/page.css src/report/rounds.js \
	src/report/timeline.js
nodist_librehearse_a_SOURCES = src/base/generated_texts.c
CLEANFILES = src/base/generated_texts.c

src/base/generated_texts.c: src/base/embed.py $(EMBEDDED)
	$(AM_V_GEN)$(MKDIR_P) src/base && (cd $(srcdir) && $(PYTHON3) src/base/embed.py $(EMBEDDED)) >$@.new && mv $@.new $@

nobase_dist_pkgdata_DATA = \
	examples/allreduce_exercise.c \
	examples/bcast_exercise.c \
	examples/bcast_relay.c \
	examples/heat.c \
	examples/ping_pong.c \
	examples/reduce_scatter_exercise.c \
	examples/task_farm.c \
	platforms/aries-dragonfly.xml \
	platforms/blue-gene-torus.xml \
	platforms/ethernet.xml \
	platforms/fat-tree.xml \
	platforms/gigabit-ethernet.xml \
	platforms/infiniband-fat-tree.xml \
	platforms/two-sites.xml \
	rules/mpich.rules \
	rules/openmpi.rules \
	rules/smpi.rules \
	traces/README \
	traces/gradient.txt \
	traces/halo.txt \
	traces/lammps-melt.rtz \
	traces/ping-pong.txt \
	traces/rma-halo.c \
	traces/rma-halo.trace

# Beside the examples, where the pages' links expect them.
nobase_dist_pkgdata_DATA += README \
	docs/accuracy.md \
	docs/architecture.md \
	docs/collectives.md \
	docs/convert.md \
	docs/course.md \
	docs/dumpi.md \
	docs/install.md \
	docs/limits.md \
	docs/model.md \
	docs/mpi.md \
	docs/otf2.md \
	docs/performance.md \
	docs/platforms.md \
	docs/record.md \
	docs/replay.md \
	docs/run.md \
	docs/smpi.md \
	docs/teaching.md \
	docs/ti-traces.md \
	docs/trace-format.md \
	docs/what-if.md \
	docs/windows.md \
	docs/pictures/allreduce.svg \
	docs/pictures/bcast.svg \
	docs/pictures/bench-curves.svg \
	docs/pictures/binomial.svg \
	docs/pictures/contention.svg \
	docs/pictures/halving-4.svg \
	docs/pictures/halving-6.svg \
	docs/pictures/net.svg

EXTRA_DIST = quickstart \
	tests/bench/halo.c \
	tests/bench/live.py \
	tests/bench/make_cases.py \
	tests/bench/overhead.py \
	tests/bench/plot.py \
	tests/bench/recorded.py \
	tests/bench/run.py \
	tests/bench/scale.py \
	tests/cli/browser.py \
	tests/cli/live.py \
	tests/cli/programs.py \
	tests/cli/real_mpi.py \
	tests/cli/recorded.c \
	tests/cli/support.py \
	tests/cli/test_agreement.py \
	tests/cli/test_analysis.py \
	tests/cli/test_applications.py \
	tests/cli/test_calibrate.py \
	tests/cli/test_choosing.py \
	tests/cli/test_coll_check.py \
	tests/cli/test_command.py \
	tests/cli/test_communicators.py \
	tests/cli/test_compatibility.py \
	tests/cli/test_completion.py \
	tests/cli/test_convert.py \
	tests/cli/test_costs.py \
	tests/cli/test_damage.py \
	tests/cli/test_docs.py \
	tests/cli/test_dumpi.py \
	tests/cli/test_editing.py \
	tests/cli/test_failures.py \
	tests/cli/test_faults.py \
	tests/cli/test_layout.py \
	tests/cli/test_live_binaries.py \
	tests/cli/test_live_calls.py \
	tests/cli/test_live_failures.py \
	tests/cli/test_live_languages.py \
	tests/cli/test_live_time.py \
	tests/cli/test_live_windows.py \
	tests/cli/test_model.py \
	tests/cli/test_openmpi_rules.py \
	tests/cli/test_pages.py \
	tests/cli/test_platforms.py \
	tests/cli/test_public_traces.py \
	tests/cli/test_record.py \
	tests/cli/test_record_command.py \
	tests/cli/test_recordings.py \
	tests/cli/test_requests.py \
	tests/cli/test_shared.py \
	tests/cli/test_sweep.py \
	tests/cli/test_ti.py \
	tests/cli/test_time.py \
	tests/cli/test_windows.py \
	tests/cli/with_slurm.sh \
	tests/data/released/fields.txt \
	tests/data/released/options.txt \
	tests/data/released/symbols.txt \
	tests/data/sweep-1/out.csv \
	tests/data/sweep-1/out.csv.points/1b3ae27223ecc1df37fa6563.json \
	tests/data/sweep-1/out.csv.points/dc143135ee3adb7877116b25.json \
	tests/data/sweep-1/run.trace \
	tests/data/version-1.rtz \
	tests/data/version-1.trace \
	tests/fuzz/parsers.c \
	tests/fuzz/run.py \
	tests/installed.sh \
	tests/mpi/any_ranks.c \
	tests/mpi/atomics.c \
	tests/mpi/bindings.F90 \
	tests/mpi/cases.h \
	tests/mpi/classes.cpp \
	tests/mpi/clocks.c \
	tests/mpi/collectives.c \
	tests/mpi/communicators.c \
	tests/mpi/data.c \
	tests/mpi/derived_sums.c \
	tests/mpi/details.F90 \
	tests/mpi/details_in_c.c \
	tests/mpi/environment.c \
	tests/mpi/failures.c \
	tests/mpi/folded.c \
	tests/mpi/groups.c \
	tests/mpi/large_window.f \
	tests/mpi/messages.c \
	tests/mpi/mishaps.c \
	tests/mpi/objects.cpp \
	tests/mpi/one_collective.c \
	tests/mpi/outcomes.c \
	tests/mpi/random_types.c \
	tests/mpi/random_windows.c \
	tests/mpi/window_misuse.c \
	tests/mpi/window_objects.c \
	tests/mpi/windows.c \
	tests/run.py \
	tests/validate/run.py \
	tests/validate/timer.c

if HAVE_CHECK
check_PROGRAMS = tests/unit-tests
tests_unit_tests_SOURCES = \
	tests/unit/executor.c \
	tests/unit/executor.h \
	tests/unit/main.c \
	tests/unit/same_action.h \
	tests/unit/suites.h \
	tests/unit/test_base.c \
	tests/unit/test_draft.c \
	tests/unit/test_flows.c \
	tests/unit/test_fold.c \
	tests/unit/test_matching.c \
	tests/unit/test_native.c \
	tests/unit/test_otf2.c \
	tests/unit/test_rules.c \
	tests/unit/test_schedules.c \
	tests/unit/test_sharing.c \
	tests/unit/test_store.c \
	tests/unit/test_text.c
tests_unit_tests_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS) -Wno-conversion
tests_unit_tests_LDADD = $(LDADD) $(CHECK_LIBS)
endif

EXTRA_DIST += src/base/embed.py src/coll/public.list $(EMBEDDED)

dist_man_MANS = man/rehearse-mpicc.1 man/rehearse-mpicxx.1 man/rehearse-mpifort.1
nodist_man_MANS = man/rehearse.1
CLEANFILES += man/rehearse.1
completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = completion/rehearse
EXTRA_DIST += man/generate.py man/rehearse.1.in debian/changelog debian/control debian/copyright debian/rules \
	debian/source/format

# Puts this build's folders into a template. To sed, & and | are not text.
FILL_IN = put() { printf 's|@%s@|%s|g\n' "$$1" "$$(printf %s "$$2" | sed 's/[&|]/\\&/g')"; }; \
	fill_in() { sed -e "$$(put version $(VERSION); put source_headers "$(abs_srcdir)/include"; \
		put installed_headers "$(mpiincludedir)"; put installed_libraries "$(mpilibdir)"; \
		put installed_data "$(pkgdatadir)")" "$$@"; }; fill_in

man/rehearse.1: rehearse$(EXEEXT) man/generate.py man/rehearse.1.in
	$(AM_V_GEN)$(MKDIR_P) man && $(PYTHON3) -B $(srcdir)/man/generate.py ./rehearse $(srcdir)/man/rehearse.1.in >$@.new && \
		{ $(FILL_IN) $@.new; } >$@ && rm $@.new

include src/calibrate/sources.am
include src/record/sources.am
include src/mpi/sources.am

RUN_SCRIPT = REHEARSE='$(abs_builddir)/rehearse' PYTHONDONTWRITEBYTECODE=1 $(PYTHON3)

check-local: all $(check_PROGRAMS)
	@$(RUN_SCRIPT) $(srcdir)/tests/run.py tests/unit-tests

bench: all
	@$(RUN_SCRIPT) $(srcdir)/tests/bench/run.py $(BENCH_FLAGS)
	@$(RUN_SCRIPT) $(srcdir)/tests/bench/recorded.py $(BENCH_FLAGS)
	@$(RUN_SCRIPT) $(srcdir)/tests/bench/scale.py $(BENCH_FLAGS)
	@$(RUN_SCRIPT) $(srcdir)/tests/bench/live.py $(BENCH_FLAGS)

bench-live: all
	@$(RUN_SCRIPT) $(srcdir)/tests/bench/live.py $(BENCH_FLAGS)

bench-recording: all
	@$(RUN_SCRIPT) $(srcdir)/tests/bench/overhead.py $(BENCH_FLAGS)

validate: all
	@unshare --net env $(RUN_SCRIPT) $(srcdir)/tests/validate/run.py $(VALIDATE_FLAGS)

fuzz: all
	@$(RUN_SCRIPT) $(srcdir)/tests/fuzz/run.py $(FUZZ_FLAGS)

.PHONY: bench bench-live bench-recording fuzz validate
