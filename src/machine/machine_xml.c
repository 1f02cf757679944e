#include "machine/machine_xml.h"

#include "base/quantity.h"

/* The text grows with the square of the hosts. */
enum {
    MOST_HOSTS_IN_ENGINE = 1024,
    MOST_HOSTS_IN_FILE = 512,
};

typedef struct {
    const rh_machine *machine;
    const rh_zone_request *request;
    GPtrArray *host_ids;  /* in the request's order */
    GHashTable *link_ids; /* of those that have been declared, by number */
    GString *declarations, *routes;
} zone_writer;

/* For g_free. */
static char *id_of(const zone_writer *writer, const char *name, uint32_t number) {
    return writer->request->is_for_engine ? g_strdup_printf("%u", number) : g_markup_escape_text(name, -1);
}

static void declare_host(zone_writer *writer, int number) {
    const rh_host *host = &rh_machine_hosts(writer->machine, &(int){0})[number];
    char *id = id_of(writer, host->name, (uint32_t)number);
    g_ptr_array_add(writer->host_ids, id);
    g_string_append_printf(
        writer->declarations, "<host id=\"%s\" speed=\"%sf\" core=\"%d\"/>\n", id,
        rh_format_exactly(writer->request->is_for_engine ? host->speed_before_edits : host->speed).text,
        host->cores);
}

static const char *declare_link(zone_writer *writer, uint32_t number) {
    char *id = g_hash_table_lookup(writer->link_ids, GUINT_TO_POINTER(number));
    if (id != NULL)
        return id;
    rh_link_facts link = rh_machine_link(writer->machine, number);
    id = id_of(writer, link.name, number);
    g_hash_table_insert(writer->link_ids, GUINT_TO_POINTER(number), id);
    g_string_append_printf(writer->declarations, "<link id=\"%s\" bandwidth=\"%sBps\" latency=\"%ss\"%s/>\n",
                           id, rh_format_exactly(link.bandwidth).text,
                           rh_format_exactly(rh_machine_link_delay(writer->machine, number)).text,
                           link.is_fatpipe ? " sharing_policy=\"FATPIPE\"" : "");
    return id;
}

static bool write_route(zone_writer *writer, size_t from, size_t to, GError **error) {
    rh_router router = rh_machine_router(writer->machine);
    rh_path path;
    if (!router.find(router.context, writer->request->hosts[from], writer->request->hosts[to], true, &path,
                     error))
        return false;
    GString *xml = writer->routes;
    g_string_append_printf(xml, "<route src=\"%s\" dst=\"%s\" symmetrical=\"NO\">",
                           (char *)writer->host_ids->pdata[from], (char *)writer->host_ids->pdata[to]);
    for (size_t i = 0; i < path.count; i++) {
        g_string_append(xml, "<link_ctn id=\"");
        g_string_append(xml, declare_link(writer, path.hops[i].link));
        g_string_append(xml, "\"/>");
    }
    g_string_append(xml, "</route>\n");
    return true;
}

bool rh_machine_write_zone(const rh_machine *machine, const rh_zone_request *request, GString *xml,
                           GError **error) {
    size_t most = request->is_for_engine ? MOST_HOSTS_IN_ENGINE : MOST_HOSTS_IN_FILE;
    if (request->has_routes && request->host_count > most)
        return rh_refuse(
            error, RH_NOWHERE,
            "SimGrid has no shape for this network, so each route must be written out; the limit for that is "
            "%zu hosts, not %zu",
            most, request->host_count);
    g_autoptr(GPtrArray) host_ids = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) link_ids = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GString) routes = g_string_new(NULL);
    zone_writer writer = {machine, request, host_ids, link_ids, xml, routes};
    g_string_append_printf(xml, "<zone id=\"network\" routing=\"%s\">\n",
                           request->has_routes ? "Full" : "None");
    for (size_t host = 0; host < request->host_count; host++)
        declare_host(&writer, request->hosts[host]);
    for (size_t from = 0; request->has_routes && from < request->host_count; from++) {
        for (size_t to = 0; to < request->host_count; to++) {
            if (!write_route(&writer, from, to, error))
                return false;
        }
    }
    g_string_append(g_string_append_len(xml, routes->str, (gssize)routes->len), "</zone>");
    return true;
}
