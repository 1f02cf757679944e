#include "report/contents.h"

#include "base/quantity.h"
#include "report/plain.h"
#include "trace/native/numbers.h"

#include <string.h>

enum {
    COMMS_LISTED = 12,
    BAR_WIDTH = 30,
};

static char *members_of(const rh_comm_definition *comm) {
    if (comm->group == NULL)
        return g_strdup("each rank alone");
    GString *text = g_string_new(NULL);
    int first = comm->split > 0 ? comm->split : comm->group->size;
    rh_append_ranges(text, comm->group->members, first);
    if (comm->split > 0)
        rh_append_ranges(g_string_append(text, " with "), comm->group->members + first,
                         comm->group->size - first);
    return g_string_free(text, FALSE);
}

static void add_fact(GString *text, const char *label, const char *fact) {
    if (fact != NULL)
        rh_add_row(text, label, "%.300s", fact);
}

static uint64_t count_dependencies(const rh_source *source) {
    uint64_t count = 0;
    for (int rank = 0; rank < source->ranks; rank++) {
        const rh_rank_graph *graph = rh_graph_of_rank(source->graphs, rank);
        count += graph->operations[graph->count].first_edge;
    }
    return count;
}

static void add_graph(GString *text, const rh_source *source) {
    const rh_graphs *graphs = source->graphs;
    rh_add_row(text, "Dependencies", "%s", rh_format_count(count_dependencies(source)).text);
    rh_add_row(text, "A rank uses", "up to %d CPU%s and %d NIC%s", graphs->cpus,
               rh_plural((uint64_t)graphs->cpus), graphs->nics, rh_plural((uint64_t)graphs->nics));
}

static json_t *graph_json(const rh_source *source) {
    if (source->graphs == NULL)
        return json_null();
    return json_pack("{sI si si}", "dependencies", (json_int_t)count_dependencies(source), "cpus",
                     source->graphs->cpus, "nics", source->graphs->nics);
}

static void add_overview(GString *text, const rh_contents *contents) {
    const rh_source *source = contents->source;
    const rh_origin *origin = &source->origin;
    const rh_census *census = contents->census;
    g_string_append_printf(text, "%s: %s rank%s, %s action%s (%s)\n", contents->trace,
                           rh_format_count((uint64_t)source->ranks).text, rh_plural((uint64_t)source->ranks),
                           rh_format_count(source->actions).text, rh_plural(source->actions), source->format);
    add_fact(text, "Recorded by", origin->tool);
    add_fact(text, "Date", origin->date);
    add_fact(text, "Command", origin->command);
    add_fact(text, "MPI", origin->mpi);
    add_fact(text, "Hosts", origin->hosts);
    add_fact(text, "Measured time", origin->seconds > 0 ? rh_format_seconds(origin->seconds).text : NULL);
    if (source->graphs != NULL)
        add_graph(text, source);
    if (census->seconds > 0)
        rh_add_row(text, "Computation", "%s on the average rank",
                   rh_format_seconds(census->seconds / source->ranks).text);
    if (census->flops > 0)
        rh_add_row(text, "Computation", "%.4g flops on the average rank", census->flops / source->ranks);
    if (census->memory_bytes > 0)
        rh_add_row(
            text, "Memory traffic", "%s on the average rank",
            rh_format_bytes((uint64_t)MIN(census->memory_bytes / source->ranks, (double)INT64_MAX)).text);
    if (census->slept > 0)
        rh_add_row(text, "Sleep", "%s on the average rank",
                   rh_format_seconds(census->slept / source->ranks).text);
    if (source->definitions.windows->len > 0)
        rh_add_row(text, "Windows", "%u", source->definitions.windows->len);
    if (source->definitions.regions->len > 0)
        rh_add_row(text, "Regions", "%u", source->definitions.regions->len);
}

static void add_calls(GString *text, const GArray *calls) {
    if (calls->len > 0)
        g_string_append_printf(text, "\n%-24s%14s  %10s\n", "Calls, on all ranks", "count", "size");
    for (guint i = 0; i < calls->len; i++) {
        const rh_call_count *count = &g_array_index(calls, rh_call_count, i);
        g_string_append_printf(text, "  %-22s%14s", count->verb, rh_format_count(count->calls).text);
        if (count->bytes > 0)
            g_string_append_printf(text, "  %10s", rh_format_bytes((uint64_t)MIN(count->bytes, 0x1p63)).text);
        g_string_append_c(text, '\n');
    }
}

static void add_sizes(GString *text, const rh_census *census) {
    if (census->messages == 0)
        return;
    g_string_append_printf(text, "\nPoint to point: %s in %s message%s\n",
                           rh_format_bytes(census->message_bytes).text,
                           rh_format_count(census->messages).text, rh_plural(census->messages));
    for (int size_class = 0; size_class < RH_SIZE_CLASSES; size_class++) {
        uint64_t count = census->size_classes[size_class];
        if (count == 0)
            continue;
        g_autofree char *start = g_format_size_full(rh_size_class_start(size_class), G_FORMAT_SIZE_IEC_UNITS);
        g_autofree char *bar =
            g_strnfill((gsize)(BAR_WIDTH * (double)count / (double)census->messages) + 1, '#');
        g_string_append_printf(text, "  from %s%*s%14s  %s\n", start, 17 - (int)g_utf8_strlen(start, -1), "",
                               rh_format_count(count).text, bar);
    }
}

static void add_comms(GString *text, const rh_contents *contents) {
    const rh_definitions *definitions = &contents->source->definitions;
    guint listed = 0;
    g_string_append_printf(text, "\n%-24s%14s  %s\n", "Communicators", "calls", "ranks");
    for (guint i = 0; i < definitions->comms->len; i++) {
        uint64_t calls = contents->census->comm_calls[i];
        if ((i == RH_COMM_SELF && calls == 0) || listed++ >= COMMS_LISTED)
            continue;
        g_autofree char *members = members_of(rh_comm_defined(definitions, i));
        g_string_append_printf(text, "  %-22s%14s  %.40s%s\n", rh_comm_defined(definitions, i)->name,
                               rh_format_count(calls).text, members, strlen(members) > 40 ? "..." : "");
    }
    if (listed > COMMS_LISTED)
        g_string_append_printf(text, "  ...and %u more, which --json lists\n", listed - COMMS_LISTED);
}

char *rh_contents_summary(const rh_contents *contents) {
    GString *text = g_string_new(NULL);
    add_overview(text, contents);
    add_calls(text, contents->census->calls);
    add_sizes(text, contents->census);
    add_comms(text, contents);
    g_string_append(text, rh_notes_count(contents->lacks) > 0
                              ? "\nWhat it lacks\n"
                              : "\nIt lacks nothing that Rehearse knows of.\n");
    for (size_t i = 0; i < rh_notes_count(contents->lacks); i++) {
        g_autofree char *lack = rh_notes_text(contents->lacks, i);
        g_string_append_printf(text, "  - %s\n", lack);
    }
    return g_string_free(text, FALSE);
}

static json_t *calls_in(const GArray *calls) {
    json_t *object = json_object();
    for (guint i = 0; i < calls->len; i++) {
        const rh_call_count *count = &g_array_index(calls, rh_call_count, i);
        json_object_set_new(object, count->verb,
                            json_pack("{sI sI}", "count", (json_int_t)count->calls, "bytes",
                                      (json_int_t)MIN(count->bytes, 0x1p62)));
    }
    return object;
}

static json_t *sizes_in(const rh_census *census) {
    json_t *list = json_array();
    for (int size_class = 0; size_class < RH_SIZE_CLASSES; size_class++) {
        if (census->size_classes[size_class] > 0)
            json_array_append_new(list, json_pack("{sI sI}", "from_bytes",
                                                  (json_int_t)rh_size_class_start(size_class), "count",
                                                  (json_int_t)census->size_classes[size_class]));
    }
    return list;
}

static json_t *comms_in(const rh_contents *contents) {
    const rh_definitions *definitions = &contents->source->definitions;
    json_t *list = json_array();
    for (guint i = 0; i < definitions->comms->len; i++) {
        const rh_comm_definition *comm = rh_comm_defined(definitions, i);
        g_autofree char *members = members_of(comm);
        json_array_append_new(list, json_pack("{so si ss sI}", "name", rh_json_text(comm->name), "size",
                                              comm->group != NULL ? comm->group->size : 1, "ranks", members,
                                              "calls", (json_int_t)contents->census->comm_calls[i]));
    }
    return list;
}

static json_t *unrecorded_in(const GArray *unrecorded) {
    json_t *object = json_object();
    for (guint i = 0; unrecorded != NULL && i < unrecorded->len; i++) {
        const rh_unrecorded *entry = &g_array_index(unrecorded, rh_unrecorded, i);
        g_autofree char *name = g_utf8_make_valid(entry->function, -1);
        json_object_set_new(object, name, json_integer((json_int_t)entry->calls));
    }
    return object;
}

/* The fields are a promise to scripts: add to them, and never rename or remove one. */
char *rh_contents_json(const rh_contents *contents) {
    const rh_source *source = contents->source;
    const rh_origin *origin = &source->origin;
    const rh_census *census = contents->census;
    const rh_json_field fields[] = {
        {"trace", rh_json_text(contents->trace)},
        {"format", json_string(source->format)},
        {"ranks", json_integer(source->ranks)},
        {"actions", json_integer((json_int_t)source->actions)},
        {"graph", graph_json(source)},
        {"recorded", json_pack("{so so so so so}", "tool", rh_json_text(origin->tool), "date",
                               rh_json_text(origin->date), "command", rh_json_text(origin->command), "mpi",
                               rh_json_text(origin->mpi), "hosts", rh_json_text(origin->hosts))},
        {"measured_time", origin->seconds > 0 ? json_real(origin->seconds) : json_null()},
        {"incomplete", json_boolean(origin->is_incomplete)},
        {"computation", json_pack("{sf sf sf sf}", "flops", census->flops, "seconds", census->seconds,
                                  "sleep", census->slept, "bytes", census->memory_bytes)},
        {"calls", calls_in(census->calls)},
        {"p2p_messages", json_integer((json_int_t)census->messages)},
        {"p2p_bytes", json_integer((json_int_t)census->message_bytes)},
        {"message_sizes", sizes_in(census)},
        {"communicators", comms_in(contents)},
        {"windows", json_integer(source->definitions.windows->len)},
        {"regions", json_integer(source->definitions.regions->len)},
        {"unrecorded", unrecorded_in(origin->unrecorded)},
        {"lacks", rh_json_notes(contents->lacks)},
    };
    return rh_json_document(fields, G_N_ELEMENTS(fields));
}
