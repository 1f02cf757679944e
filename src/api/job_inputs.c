#include "api/job_inputs.h"

#include "api/job_list.h"
#include "api/plugin.h"
#include "api/shipped.h"
#include "base/limits.h"
#include "base/spelling.h"
#include "trace/absorb.h"
#include "trace/edited_trace.h"
#include "trace/trace.h"

#include <string.h>

static const rh_place OPTION = {"--job", 0};

typedef struct {
    const char *paths[2];
    rh_source *source;
    char *digest; /* NULL for a pattern */
} held_trace;

static void free_trace(void *freed) {
    held_trace *trace = freed;
    g_clear_pointer(&trace->source, rh_source_free);
    g_free(trace->digest);
    g_free(trace);
}

void rh_job_inputs_clear(rh_job_inputs *inputs) {
    rh_job_queue_clear(&inputs->queue);
    g_clear_pointer(&inputs->traces, g_hash_table_unref);
}

/* --vary JOB:KEY ignores letter case, and takes '_' for '-', so names must differ by more. */
static bool name_jobs(GArray *requests, GError **error) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < requests->len; i++) {
        rh_job_request *job = &g_array_index(requests, rh_job_request, i);
        g_autofree char *number = g_strdup_printf("job%u", i + 1);
        job->name = job->name != NULL ? job->name : g_intern_string(number);
        if (!g_hash_table_add(names, g_strdelimit(g_ascii_strdown(job->name, -1), "_", '-')))
            return rh_refuse(error, job->place,
                             "two jobs are named '%s', where letter case does not count, and '_' is '-'",
                             job->name);
    }
    return true;
}

/* The name of an edit is JOB:KEY. */
static bool edit_job(GArray *requests, const rh_named_value *edit, GError **error) {
    static const rh_place VARY = {"--vary", 0};
    g_auto(GStrv) halves = g_strsplit(edit->name, ":", 2);
    for (guint i = 0; i < requests->len; i++) {
        rh_job_request *job = &g_array_index(requests, rh_job_request, i);
        if (rh_same_name(job->name, g_strstrip(halves[0])))
            return rh_job_set_key(job, g_strstrip(halves[1]), edit->value, VARY, error);
    }
    return rh_refuse(error, VARY, "no job is named '%.60s'; without name=, they are job1, job2 and so on",
                     halves[0]);
}

static bool list_requests(GArray *requests, const rh_options *options, GError **error) {
    const char *const *operands = options->operands;
    if (operands[0] != NULL && operands[1] != NULL)
        return rh_refuse(error, OPTION, "each job is one file; name a TI trace by its index");
    if (options->only != NULL || options->placement.hostfile != NULL)
        return rh_refuse(error, OPTION, "%s",
                         options->only != NULL
                             ? "--only cannot be combined with several jobs"
                             : "--hostfile cannot be combined with several jobs; give each hosts=");
    if (options->graph.ranks > 0 || options->graph.groups != NULL)
        return rh_refuse(error, OPTION, "%s cannot be combined with several jobs; convert that trace first",
                         options->graph.ranks > 0 ? "--ranks" : "--groups");
    if (operands[0] != NULL)
        g_array_append_vals(requests,
                            &(rh_job_request){.trace = g_intern_string(operands[0]), .place = OPTION}, 1);
    g_array_append_vals(requests, options->jobs->data, options->jobs->len);
    if (!name_jobs(requests, error))
        return false;
    for (guint i = 0; i < options->job_edits->len; i++) {
        if (!edit_job(requests, &g_array_index(options->job_edits, rh_named_value, i), error))
            return false;
    }
    return true;
}

static bool read_trace(held_trace *trace, const char *name, const rh_options *options, rh_notes *notes,
                       rh_progress *progress, GError **error) {
    trace->paths[0] = rh_find_shipped("traces", name);
    trace->source = rh_trace_read(trace->paths, options->ti_syntax, notes, progress, error);
    if (trace->source == NULL)
        return rh_suggest_shipped("traces", trace->paths[0], error);
    rh_origin_note_gaps(&trace->source->origin, trace->paths[0], notes);
    return true;
}

static bool absorb_trace(held_trace *trace, GError **error) {
    return rh_plugins_prove(trace->source->ranks, error) &&
           rh_absorb_trace(&trace->source, trace->source->is_pattern ? NULL : &trace->digest, error);
}

static const held_trace *trace_of(const rh_job_inputs *inputs, const rh_queued_job *job) {
    return g_hash_table_lookup(inputs->traces, job->request.trace);
}

bool rh_job_inputs_read(rh_job_inputs *inputs, const rh_options *options, rh_source *loaded, rh_notes *notes,
                        rh_progress *progress, GError **error) {
    g_autoptr(rh_source) of_operand = loaded;
    g_autoptr(GArray) requests = g_array_new(FALSE, FALSE, sizeof(rh_job_request));
    if (!list_requests(requests, options, error))
        return false;
    if (inputs->traces == NULL)
        inputs->traces = g_hash_table_new_full(NULL, NULL, NULL, free_trace);
    rh_job_queue_clear(&inputs->queue);
    inputs->queue = (rh_job_queue){g_new0(rh_queued_job, requests->len), (int)requests->len,
                                   .allotment = options->allotment};
    int64_t ranks = 0;
    for (guint i = 0; i < requests->len; i++) {
        rh_queued_job *job = &inputs->queue.jobs[i];
        job->request = g_array_index(requests, rh_job_request, i);
        held_trace *added = trace_of(inputs, job) == NULL ? g_new0(held_trace, 1) : NULL;
        if (added != NULL) {
            g_hash_table_insert(inputs->traces, (void *)job->request.trace, added);
            if (g_strcmp0(job->request.trace, options->operands[0]) == 0)
                added->source = g_steal_pointer(&of_operand);
            if ((added->source == NULL &&
                 !read_trace(added, job->request.trace, options, notes, progress, error)) ||
                !absorb_trace(added, error))
                return false;
        }
        job->source = trace_of(inputs, job)->source;
        ranks += job->source->ranks;
        if (ranks > RH_MAX_RANKS)
            return rh_refuse(error, job->request.place,
                             "the jobs have more than the limit of %d ranks in all", RH_MAX_RANKS);
    }
    return true;
}

bool rh_job_inputs_fit(rh_job_inputs *inputs, const rh_options *options, uint32_t seed, rh_notes *notes,
                       GError **error) {
    g_autoptr(GHashTable) fitted = g_hash_table_new(NULL, NULL);
    for (rh_queued_job *job = inputs->queue.jobs; job < inputs->queue.jobs + inputs->queue.count; job++) {
        held_trace *trace = g_hash_table_lookup(inputs->traces, job->request.trace);
        trace->source->seed = seed;
        if (g_hash_table_add(fitted, trace) && options->compute_edits->len > 0 &&
            !rh_edit_trace(&trace->source, options->compute_edits, notes, error)) {
            g_prefix_error(error, "job '%s': ", job->request.name);
            return false;
        }
        job->source = trace->source;
    }
    return inputs->queue.count > 0 || rh_refuse(error, OPTION, "there is no job to run");
}

char *rh_job_inputs_digest(const rh_job_inputs *inputs) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const rh_queued_job *job = inputs->queue.jobs; job < inputs->queue.jobs + inputs->queue.count;
         job++) {
        const rh_job_request *request = &job->request;
        const char *digest = trace_of(inputs, job)->digest;
        g_string_append_printf(
            text, "%s\n%s\n%s\n%s\n%a %d %d %d\n", request->name, digest != NULL ? digest : request->trace,
            request->hosts != NULL ? request->hosts : "", request->order != NULL ? request->order : "",
            request->arrival, request->ranks_per_host, request->repeats, request->shares_hosts);
    }
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
}

/* The jobs that are allotted hosts can all have them after the last host that any job names. */
int64_t rh_job_inputs_count_hosts(const void *inputs, int ranks_per_host) {
    const rh_job_queue *queue = &((const rh_job_inputs *)inputs)->queue;
    int64_t named = 0;
    int64_t allotted = 0;
    for (const rh_queued_job *job = queue->jobs; job < queue->jobs + queue->count; job++) {
        int each = job->request.ranks_per_host > 0 ? job->request.ranks_per_host : ranks_per_host;
        if (job->request.hosts != NULL)
            named = MAX(named, rh_host_set_extent(job->request.hosts));
        else
            allotted += (job->source->ranks + each - 1) / each;
    }
    return MAX(named + allotted, 1);
}
