#include "platform/fabric/fabric.h"

#include "base/lines.h"
#include "base/quantity.h"
#include "platform/fabric/readers.h"
#include "platform/inputs.h"

#include <string.h>

enum {
    HEAD_BYTES = 1 << 20
};

rh_fabric_format rh_fabric_format_of(GBytes *bytes) {
    size_t size = 0;
    const char *data = g_bytes_get_data(bytes, &size);
    g_autofree char *head = g_strndup(size > 0 ? data : "", MIN(size, HEAD_BYTES));
    char *rest = head + rh_byte_order_mark_length(head);
    for (char *line; (line = strsep(&rest, "\r\n")) != NULL && *g_strchug(line) != '<';) {
        if (rh_is_line_of_ibnetdiscover(line))
            return RH_FABRIC_IBNETDISCOVER;
        if (rh_is_line_of_slurm_topology(line))
            return RH_FABRIC_SLURM;
    }
    return RH_NO_FABRIC;
}

static void note_missing_rates(const rh_fabric_reading *reading, const rh_graph *graph) {
    rh_label bandwidth = rh_format_quantity(reading->bandwidth, RH_BANDWIDTH);
    rh_place place = {reading->lines->place.file, reading->first_line_without_rate};
    if (reading->cables_without_rate >= graph->cables->len)
        rh_note(
            reading->notes, (rh_place){place.file, 0},
            "the file gives no rates, so a cable is taken to carry %s; --set bandwidth=RATE gives another",
            bandwidth.text);
    else if (reading->cables_without_rate > 0)
        rh_note(reading->notes, place,
                "this cable has no rate, so it is taken to carry %s at a width of 4x (%s in all); --set "
                "bandwidth:PATTERN=RATE gives another",
                bandwidth.text, rh_format_count(reading->cables_without_rate).text);
}

static void note_few_ports(const rh_graph *graph, uint32_t nics, rh_notes *notes) {
    for (uint32_t host = 0; host < graph->hosts; host++) {
        if (graph->ports[host] < nics)
            rh_note_recurring(notes, (rh_place){"--set", 0},
                              "nics=%u adds no port to host '%s', which has %u", nics,
                              graph->host_names[host], graph->ports[host]);
    }
}

rh_graph *rh_fabric_read(const char *path, GBytes *bytes, const rh_fabric_defaults *defaults, rh_notes *notes,
                         GError **error) {
    bool is_of_slurm = rh_fabric_format_of(bytes) == RH_FABRIC_SLURM;
    if (!is_of_slurm && defaults->taper > 0) {
        (void)rh_refuse(error, ((rh_place){"--set", 0}),
                        "%s lists every cable, so it takes no taper; --set remove=PATTERN takes cables out",
                        path);
        return NULL;
    }
    g_auto(rh_lines) lines = {0};
    g_autoptr(rh_cabling) cabling = rh_cabling_new(path);
    rh_fabric_reading reading = {
        &lines, cabling, notes, error, defaults->bandwidth, .taper = defaults->taper, .nics = defaults->nics};
    if (!rh_input_open_lines(&lines, path, bytes, error) ||
        !(is_of_slurm ? rh_read_slurm_topology(&reading) : rh_read_ibnetdiscover(&reading)))
        return NULL;
    rh_graph *graph = rh_cabling_graph(cabling, defaults->latency,
                                       defaults->nics > 0 ? defaults->nics : RH_MAX_PORTS, error);
    if (graph != NULL && !defaults->bandwidth_is_chosen)
        note_missing_rates(&reading, graph);
    if (graph != NULL)
        note_few_ports(graph, defaults->nics, notes);
    return graph;
}
