#include "sim/job/omissions.h"

#include "base/quantity.h"

/* What a server of today would take, to judge by. These figures never enter a prediction. */
static const rh_node TYPICAL = {.memory_bandwidth = 200e9,
                                .copy_bandwidth = 10e9,
                                .overhead = 200e-9,
                                .reduce_rate = 10e9,
                                .message_rate = 20e6};

/* A cost below this share of the predicted time is not worth a note. */
static const double TELLING_SHARE = 0.1;

/* The keys that every host with ranks has. */
typedef struct {
    bool overhead, memory, copying, reducing, message_rate;
} given_keys;

static bool has_smpi_overheads(const rh_job_context *job, int host) {
    const rh_overheads *tables = &job->settings->overheads;
    return rh_size_table_cost(&tables->send, 1) + rh_size_table_cost(&tables->isend, 1) +
                   rh_size_table_cost(&tables->receive, 1) >
               0 ||
           rh_machine_host_property(job->scenario->machine, host, "smpi/os") != NULL;
}

static given_keys find_given_keys(const rh_job_context *job) {
    static const rh_node NO_FIGURES;
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(job->scenario->machine, &count);
    given_keys given = {true, true, true, true, true};
    for (int host = 0; host < count; host++) {
        if (job->scenario->placement->ranks_on_host[host] == 0)
            continue;
        const rh_node *node = hosts[host].node != NULL ? hosts[host].node : &NO_FIGURES;
        given.overhead =
            given.overhead && (node->overhead > 0 || rh_node_curve(node, RH_LEVEL_NODE) != NULL ||
                               has_smpi_overheads(job, host));
        given.memory = given.memory && (node->memory_bandwidth > 0 || node->fabric_bandwidth > 0);
        given.copying = given.copying && node->copy_bandwidth > 0;
        given.reducing = given.reducing && (node->reduce_rate > 0 || job->scenario->reduce_rate > 0);
        given.message_rate = given.message_rate && node->message_rate > 0;
    }
    return given;
}

static void list_if_telling(GPtrArray *list, const rh_result *result, bool is_given, double typical_seconds,
                            const char *what) {
    if (!is_given && typical_seconds > TELLING_SHARE * result->simulated_time)
        g_ptr_array_add(list, (void *)what);
}

/* The machine of ideal:, or its export, leaves these costs out on purpose. */
static bool is_textbook_machine(const rh_settings *settings) {
    return settings->detached_below == 0 && settings->envelope_bytes == 0;
}

static void note_missing_storage(const rh_job_context *job) {
    const rh_io_totals *io = &job->result->io;
    const rh_storage *storage = rh_machine_storage(job->scenario->machine);
    rh_notes *notes = job->scenario->notes;
    if (io->calls == 0)
        return;
    g_autofree char *traced =
        g_strdup_printf(", although it took %s on the average rank when it was traced",
                        rh_format_seconds(io->traced_seconds / job->scenario->source->ranks).text);
    if (!rh_storage_is_described(storage))
        rh_note(notes, RH_NOWHERE,
                "I/O is free%s: the platform has no storage-bw or storage-lat. Give them, as in "
                "--set storage-bw=10GBps --set storage-lat=1ms",
                io->traced_seconds > 0 ? traced : "");
    else if (storage->bandwidth == 0 && io->read.bytes + io->written.bytes > 0)
        rh_note(notes, RH_NOWHERE,
                "only the hosts' links limit the rate of I/O, since the platform has no storage-bw");
}

/* Messages are counted when they are sent. In a run that was stopped, the last of each rank is taken to be
 * still under way, since the time does not include it. */
static double share_of_messages_done(const rh_job_context *job) {
    double messages = (double)job->result->traffic.messages;
    return job->result->was_stopped && messages > 0 ? MAX(0, 1 - job->definitions->ranks / messages) : 1;
}

void rh_note_omissions(const rh_job_context *job) {
    const rh_result *result = job->result;
    note_missing_storage(job);
    if (is_textbook_machine(job->settings) || job->scenario->network == RH_NETWORK_SIMGRID)
        return;
    given_keys given = find_given_keys(job);
    double ranks = job->definitions->ranks;
    double hosts = job->scenario->placement->hosts_used;
    double done = share_of_messages_done(job);
    double messages = done * (double)result->traffic.messages;
    /* A copy reads its source, and reads and writes its target. */
    double copy_traffic = 3 * done * (double)result->within_hosts.bytes;
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    list_if_telling(list, result, given.overhead, 2 * messages / ranks * TYPICAL.overhead,
                    "the CPU time of a message (overhead)");
    list_if_telling(list, result, given.memory,
                    result->work.memory_traffic > 0 ? G_MAXDOUBLE
                                                    : copy_traffic / hosts / TYPICAL.memory_bandwidth,
                    "the memory that a host's ranks share (mem-bw)");
    list_if_telling(list, result, given.copying, done * result->work.copied / ranks / TYPICAL.copy_bandwidth,
                    "copying inside collectives (copy-bw)");
    list_if_telling(list, result, given.reducing, done * result->work.reduced / ranks / TYPICAL.reduce_rate,
                    "reducing (reduce)");
    list_if_telling(list, result, given.message_rate,
                    (messages - done * (double)result->within_hosts.messages) / hosts / TYPICAL.message_rate,
                    "a port's limit on messages (msg-rate)");
    if (list->len == 0)
        return;
    g_ptr_array_add(list, NULL);
    g_autofree char *omitted = g_strjoinv("; ", (char **)list->pdata);
    rh_note(job->scenario->notes, RH_NOWHERE,
            "the platform leaves out what would slow this run on a real machine: %s. Give those keys with "
            "--set, or take them all "
            "from node=NAME or 'rehearse calibrate'",
            omitted);
}
