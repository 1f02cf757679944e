#include "base/quantity.h"
#include "coll/choice.h"
#include "report/catalogue.h"
#include "report/plain.h"
#include "report/rounds.h"

#include <string.h>

static const rh_choice *choice_of(const rh_story *story) {
    return story->trial->calls->choice;
}

char *rh_rounds_title(const rh_story *story) {
    g_autofree char *shape = rh_case_describe(&story->trial->shape);
    return g_strdup_printf("%s by %s: %s", rh_collective_name(story->trial->shape.collective),
                           rh_choice_label(choice_of(story)), shape);
}

static char *symbols_in(const char *cost) {
    static const char *const SYMBOLS[] = {
        "p ranks",   "L = ceil(log2 p)",      "f = (p - 1) / p",      "n bytes in all",
        "a latency", "b time to send a byte", "g time to reduce one", "s segments",
        "k radix",   "K = ceil(log_k p)"};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SYMBOLS); i++) {
        if (strchr(cost, SYMBOLS[i][0]) != NULL)
            g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", SYMBOLS[i]);
    }
    return g_string_free(text, FALSE);
}

static void add_fact(GPtrArray *facts, const char *label, char *value) {
    g_ptr_array_add(facts, g_strdup(label));
    g_ptr_array_add(facts, value);
}

GPtrArray *rh_rounds_facts(const rh_explanation *explanation) {
    const rh_story *story = explanation->story;
    const rh_algorithm *algorithm = choice_of(story)->algorithm;
    const rh_about *about = algorithm->about;
    GPtrArray *facts = g_ptr_array_new_with_free_func(g_free);
    int extras = 0;
    for (int round = 1; round <= story->rounds; round++)
        extras += rh_story_extra(story, round) != NULL;
    add_fact(facts, "Rounds",
             extras > 0 ? g_strdup_printf("%d, of which %d extra", story->rounds, extras)
                        : g_strdup_printf("%d", story->rounds));
    add_fact(facts, "Traffic",
             g_strdup_printf("%s in %s message%s; at most %s from one rank",
                             rh_format_bytes(story->bytes).text, rh_format_count(story->messages->len).text,
                             rh_plural(story->messages->len), rh_format_bytes(story->busiest_bytes).text));
    add_fact(facts, "Cost on ideal:", rh_cost_text(about));
    if (about != NULL && about->cost != NULL)
        add_fact(facts, "", symbols_in(about->cost));
    if (story->fault == NULL)
        add_fact(
            facts, "Simulated time",
            g_strdup_printf("%s on %s", rh_format_seconds(explanation->seconds).text, explanation->platform));
    if (about != NULL && about->paper != NULL)
        add_fact(facts, "Paper", g_strdup(about->paper));
    if (algorithm->caveat != NULL)
        add_fact(facts, "Caveat", g_strdup(algorithm->caveat));
    return facts;
}

static void add_holdings(GString *text, const rh_story *story, int round) {
    for (int rank = 0; rank < story->trial->shape.ranks; rank++) {
        g_autofree char *held = rh_story_describe(story, rh_story_held(story, round, rank), true);
        g_string_append_printf(text, "    rank %-2d holds %s\n", rank, held);
    }
}

char *rh_rounds_text(const rh_explanation *explanation) {
    const rh_story *story = explanation->story;
    const rh_about *about = choice_of(story)->algorithm->about;
    GString *text = g_string_new(NULL);
    g_autofree char *title = rh_rounds_title(story);
    g_string_append_printf(text, "%s\n", title);
    if (about != NULL && about->idea != NULL)
        rh_add_wrapped(g_string_append_c(text, '\n'), "", about->idea);
    add_holdings(g_string_append(text, "\nAt the start\n"), story, 0);
    guint next = 0;
    for (int round = 1; round <= story->rounds; round++) {
        const char *extra = rh_story_extra(story, round);
        g_string_append_printf(text, "\nRound %d%s%s\n", round, extra != NULL ? ", extra: " : "",
                               extra != NULL ? extra : "");
        for (; next < story->messages->len && rh_story_message_at(story, next)->round == round; next++) {
            const rh_story_message *message = rh_story_message_at(story, next);
            g_autofree char *carried = rh_story_describe(story, &message->carried, true);
            g_string_append_printf(text, "  %2d -> %-2d %10s  %s\n", message->from, message->to,
                                   rh_format_bytes(message->bytes).text, carried);
        }
        add_holdings(text, story, round);
    }
    g_string_append_c(text, '\n');
    g_autoptr(GPtrArray) facts = rh_rounds_facts(explanation);
    for (guint i = 0; i < facts->len; i += 2)
        rh_add_row(text, facts->pdata[i], "%s", (const char *)facts->pdata[i + 1]);
    return g_string_free(text, FALSE);
}

static json_t *described(const rh_story *story, const rh_holding *holding) {
    g_autofree char *text = rh_story_describe(story, holding, true);
    return json_string(text);
}

static json_t *rounds_in(const rh_story *story) {
    json_t *rounds = json_array();
    guint next = 0;
    for (int round = 1; round <= story->rounds; round++) {
        json_t *messages = json_array();
        json_t *holdings = json_array();
        for (; next < story->messages->len && rh_story_message_at(story, next)->round == round; next++) {
            const rh_story_message *message = rh_story_message_at(story, next);
            json_array_append_new(messages, json_pack("{si si sI so}", "from", message->from, "to",
                                                      message->to, "bytes", (json_int_t)message->bytes,
                                                      "data", described(story, &message->carried)));
        }
        for (int rank = 0; rank < story->trial->shape.ranks; rank++)
            json_array_append_new(holdings, described(story, rh_story_held(story, round, rank)));
        json_array_append_new(rounds,
                              json_pack("{so so so}", "extra", rh_json_text(rh_story_extra(story, round)),
                                        "messages", messages, "holdings", holdings));
    }
    return rounds;
}

/* The fields are a promise to scripts: add to them, and never rename or remove one. */
char *rh_rounds_json(const rh_explanation *explanation) {
    const rh_story *story = explanation->story;
    const rh_about *about = choice_of(story)->algorithm->about;
    const rh_json_field fields[] = {
        {"collective", json_string(rh_collective_name(story->trial->shape.collective))},
        {"algorithm", rh_json_text(rh_choice_label(choice_of(story)))},
        {"ranks", json_integer(story->trial->shape.ranks)},
        {"simulated_time", story->fault == NULL ? json_real(explanation->seconds) : json_null()},
        {"platform", rh_json_text(explanation->platform)},
        {"cost", rh_json_text(about != NULL ? about->cost : NULL)},
        {"messages", json_integer(story->messages->len)},
        {"bytes", json_integer((json_int_t)story->bytes)},
        {"fault", rh_json_text(story->fault)},
        {"rounds", rounds_in(story)},
    };
    return rh_json_document(fields, G_N_ELEMENTS(fields));
}
