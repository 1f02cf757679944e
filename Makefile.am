# A newer GLib then keeps quiet about functions whose successors the oldest one lacks.
AM_CPPFLAGS = -D_GNU_SOURCE -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_68 \
	-I$(srcdir)/src -iquote $(srcdir)/include -DRH_DATA_DIR="\"$(pkgdatadir)\"" \
	-DRH_LIB_DIR="\"$(pkglibdir)\"" -DRH_SOURCE_DIR="\"$(srcdir)\"" -DRH_INCLUDE_DIR="\"$(includedir)\"" $(DEPS_CFLAGS)
AM_CFLAGS = -std=c11 $(WARNINGS) -Wstrict-prototypes -Wmissing-prototypes
AM_CXXFLAGS = -std=c++17 $(WARNINGS) $(SIMGRID_CFLAGS)
LDADD = librehearse.a $(SIMGRID_LIBS) $(DEPS_LIBS)
ARFLAGS = cr

# Each folder adds its own files to these.
CORE_SOURCES =
UNIT_TESTS =
EXTRA_DIST = quickstart debian/changelog debian/control debian/copyright debian/rules debian/source/format
nobase_dist_pkgdata_DATA =

# The core, which the program and the unit tests link. It is not installed.
noinst_LIBRARIES = librehearse.a
librehearse_a_SOURCES = $(CORE_SOURCES)
librehearse_a_CFLAGS = $(AM_CFLAGS) $(WHOLE_PROGRAM)

pkginclude_HEADERS = include/rehearse/call.h include/rehearse/coll.h include/rehearse/collective.h \
	include/rehearse/simulate.h include/rehearse/steps.h

# Text that the program carries, so that it needs no file of its own at run time.
EMBEDDED = rules/mpich.rules rules/openmpi.rules rules/smpi.rules src/report/page.css src/report/rounds.js \
	src/report/explorer.js src/report/timeline.js src/report/timeline_input.js
nodist_librehearse_a_SOURCES = src/base/generated_texts.c
CLEANFILES = src/base/generated_texts.c

src/base/generated_texts.c: src/base/embed.py $(EMBEDDED)
	$(AM_V_GEN)$(MKDIR_P) src/base && (cd $(srcdir) && $(PYTHON3) src/base/embed.py $(EMBEDDED)) >$@.new && mv $@.new $@

EXTRA_DIST += src/base/embed.py $(EMBEDDED)

# Puts this build's folders into a template. To sed, & and | are not text.
FILL_IN = put() { printf 's|@%s@|%s|g\n' "$$1" "$$(printf %s "$$2" | sed 's/[&|]/\\&/g')"; }; \
	fill_in() { sed -e "$$(put version $(VERSION); put source_headers "$(abs_srcdir)/include"; \
		put installed_headers "$(mpiincludedir)"; put installed_libraries "$(mpilibdir)"; \
		put public_headers "$(includedir)"; put public_libraries "$(libdir)"; \
		put installed_data "$(pkgdatadir)")" "$$@"; }; fill_in

include src/mpi/table/sources.am
include src/calibrate/sources.am
include src/record/sources.am
include src/mpi/sources.am

include src/action/sources.am
include src/analysis/sources.am
include src/api/sources.am
include src/base/sources.am
include src/channel/sources.am
include src/cli/sources.am
include src/coll/sources.am
include src/engine/sources.am
include src/fold/sources.am
include src/live/sources.am
include src/machine/sources.am
include src/net/sources.am
include src/platform/sources.am
include src/report/sources.am
include src/sim/sources.am
include src/trace/sources.am
include docs/sources.am
include examples/sources.am
include man/sources.am
include platforms/sources.am
include python/sources.am
include rules/sources.am
include traces/sources.am
include tests/sources.am
