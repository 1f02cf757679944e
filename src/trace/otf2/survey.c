#include "trace/otf2/survey.h"

#include "base/arrays.h"
#include "base/hash.h"

typedef struct {
    rh_otf2_survey *survey;
    rh_otf2_outlook *outlook;
    GHashTable *open; /* the positions of non-blocking collectives in the outlook, by their requests */
    uint32_t made;
    rh_otf2_call call; /* the MPI call that the rank is in */
    bool has_records;
    GError **error;
} reading;

static void foresee(reading *under_way, const rh_otf2_event *event) {
    GArray *collectives = under_way->outlook->collectives;
    if (event->kind == RH_OTF2_COLLECTIVE_POSTED)
        g_hash_table_insert(under_way->open, g_memdup2(&event->id, sizeof event->id),
                            g_memdup2(&collectives->len, sizeof(guint)));
    g_array_append_vals(collectives,
                        &(rh_otf2_foreseen){*event, NULL, OTF2_UNDEFINED_COMM, under_way->call.is_neighborly},
                        1);
}

static bool see_region(reading *under_way, const rh_otf2_event *event) {
    rh_otf2_survey *survey = under_way->survey;
    const rh_otf2_region *region = rh_otf2_region_of(survey->tables, event->object, under_way->error);
    if (region == NULL)
        return false;
    if (region->call.role == RH_OTF2_USER_CODE || region->call.role == RH_OTF2_LOCAL_CALL)
        return true;
    if (event->kind == RH_OTF2_LEAVE && !under_way->has_records) {
        under_way->outlook->unnamed_receives += region->call.role == RH_OTF2_MATCHED_RECEIVE;
        survey->lost_sendrecvs += survey->tables->is_from_eztrace && region->call.kind == RH_ACTION_SENDRECV;
    }
    under_way->outlook->has_init |= region->call.role == RH_OTF2_INIT;
    under_way->call = event->kind == RH_OTF2_ENTER ? region->call : (rh_otf2_call){0};
    under_way->made = OTF2_UNDEFINED_COMM;
    under_way->has_records = false;
    return true;
}

static bool see_rank(void *context, const rh_otf2_event *event) {
    reading *under_way = context;
    if (event->kind == RH_OTF2_ENTER || event->kind == RH_OTF2_LEAVE)
        return see_region(under_way, event);
    under_way->has_records |= rh_otf2_communicates(event->kind);
    under_way->outlook->posted_receives += event->kind == RH_OTF2_IRECV_POSTED;
    under_way->survey->open_requests += event->kind == RH_OTF2_IRECV_POSTED || event->kind == RH_OTF2_ISEND;
    under_way->survey->open_requests -= event->kind == RH_OTF2_IRECV_ENDED ||
                                        event->kind == RH_OTF2_REQUEST_ENDED ||
                                        event->kind == RH_OTF2_REQUEST_CANCELLED;
    if (event->kind == RH_OTF2_COMM_CREATED)
        under_way->made = event->object;
    if (event->kind == RH_OTF2_COLLECTIVE_POSTED ||
        (event->kind == RH_OTF2_COLLECTIVE &&
         (rh_otf2_needs_everyone(event->variety) || under_way->call.is_neighborly)))
        foresee(under_way, event);
    const guint *position =
        event->kind == RH_OTF2_COLLECTIVE_ENDED ? g_hash_table_lookup(under_way->open, &event->id) : NULL;
    if (position != NULL) {
        rh_otf2_foreseen *call = &g_array_index(under_way->outlook->collectives, rh_otf2_foreseen, *position);
        *call = (rh_otf2_foreseen){*event, NULL, under_way->made, call->is_neighborly};
        g_hash_table_remove(under_way->open, &event->id);
    }
    return true;
}

static bool see_thread(void *context, const rh_otf2_event *event) {
    ((rh_otf2_survey *)context)->threads_calls += rh_otf2_communicates(event->kind);
    return true;
}

static bool pool_totals(rh_otf2_survey *survey, int rank, GError **error) {
    g_autofree guint *calls = NULL;
    const GArray *collectives = survey->ranks[rank].collectives;
    for (guint i = 0; i < collectives->len; i++) {
        rh_otf2_foreseen *call = &g_array_index(collectives, rh_otf2_foreseen, i);
        if (call->event.kind == RH_OTF2_COLLECTIVE_POSTED ||
            !(rh_otf2_needs_everyone(call->event.variety) || call->is_neighborly))
            continue;
        const rh_otf2_object *comm = rh_otf2_comm_of(survey->tables, call->event.object, error);
        rh_comm_view view;
        if (comm == NULL)
            return false;
        if (!rh_comm_view_find(survey->definitions, comm->number, rank, &view))
            continue;
        calls = calls != NULL ? calls : rh_new_zeroed(guint, survey->totals->len);
        GPtrArray *series = survey->totals->pdata[comm->number];
        guint number = comm->number == RH_COMM_SELF ? series->len : calls[comm->number]++;
        if (number == series->len)
            g_ptr_array_add(
                series,
                g_new0(rh_otf2_totals, (size_t)view.size + (size_t)(view.is_inter ? view.peer_count : 0)));
        rh_otf2_totals *everyone = series->pdata[number];
        everyone[view.first + view.rank] = (rh_otf2_totals){call->event.sent, call->event.received};
        call->everyone = everyone;
    }
    return true;
}

static bool survey_location(rh_otf2_survey *survey, rh_otf2_archive *archive, int index, GError **error) {
    rh_otf2_location location = g_array_index(survey->tables->locations, rh_otf2_location, index);
    if (index >= survey->tables->ranks)
        return rh_otf2_read_events(archive, location, see_thread, survey, error);
    g_autoptr(GHashTable) open = g_hash_table_new_full(rh_hash_int64, g_int64_equal, g_free, g_free);
    reading under_way = {survey, &survey->ranks[index], open, OTF2_UNDEFINED_COMM, .error = error};
    under_way.outlook->collectives = g_array_new(FALSE, FALSE, sizeof(rh_otf2_foreseen));
    return rh_otf2_read_events(archive, location, see_rank, &under_way, error) &&
           pool_totals(survey, index, error);
}

bool rh_otf2_survey_take(rh_otf2_survey *survey, rh_otf2_archive *archive, rh_otf2_tables *tables,
                         const rh_definitions *definitions, rh_progress *progress, GError **error) {
    *survey = (rh_otf2_survey){tables, definitions, g_new0(rh_otf2_outlook, (size_t)tables->ranks),
                               .totals = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref)};
    while (survey->totals->len < definitions->comms->len)
        g_ptr_array_add(survey->totals, g_ptr_array_new_with_free_func(g_free));
    int count = (int)tables->locations->len;
    for (int index = 0; index < count; index++) {
        rh_progress_report(progress, "reading", 0.3 * index / count);
        if (!survey_location(survey, archive, index, error))
            return false;
    }
    for (int rank = 0; rh_otf2_lacks_completions(survey) && rank < tables->ranks; rank++)
        survey->ranks[rank].unnamed_receives += survey->ranks[rank].posted_receives;
    return true;
}

void rh_otf2_survey_clear(rh_otf2_survey *survey) {
    for (int rank = 0; survey->ranks != NULL && rank < survey->tables->ranks; rank++) {
        g_clear_pointer(&survey->ranks[rank].collectives, g_array_unref);
        g_clear_pointer(&survey->ranks[rank].unclaimed, g_array_unref);
    }
    g_free(survey->ranks);
    g_clear_pointer(&survey->totals, g_ptr_array_unref);
}
