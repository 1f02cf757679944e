#include "base/quantity.h"
#include "coll/choice.h"
#include "report/catalogue.h"
#include "report/comparison.h"
#include "report/plain.h"
#include "report/rounds.h"

#include <string.h>

static const rh_choice *choice_of(const rh_round_log *round_log) {
    return round_log->test_case->calls->choice;
}

rh_label rh_rounds_size(const rh_round_log *round_log, uint64_t bytes) {
    uint64_t whole = rh_test_shape_bytes(&round_log->test_case->shape);
    return whole % 1000 == 0 && whole % 1024 != 0 ? rh_format_bytes(bytes) : rh_format_size(bytes);
}

char *rh_rounds_title(const rh_round_log *round_log) {
    const rh_test_shape *sized = &round_log->test_case->shape;
    uint64_t bytes = sized->elements * sized->element_bytes;
    g_autofree char *shape = rh_test_shape_describe_as(sized, rh_rounds_size(round_log, bytes).text);
    return g_strdup_printf("%s by %s: %s", rh_collective_name(round_log->test_case->shape.collective),
                           rh_choice_label(choice_of(round_log)), shape);
}

static char *symbols_in(const char *cost) {
    static const char *const SYMBOLS[] = {"p ranks",
                                          "L = ceil(log2 p)",
                                          "f = (p - 1) / p",
                                          "n bytes in all",
                                          "α latency",
                                          "β time to send a byte",
                                          "γ time to reduce one",
                                          "s segments",
                                          "k radix or fan-out",
                                          "K = ceil(log_k p)"};
    static const char LETTERS[] = "pLfnabgskK";
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(SYMBOLS); i++) {
        if (strchr(cost, LETTERS[i]) != NULL)
            g_string_append_printf(text, "%s%s", text->len > 0 ? "; " : "", SYMBOLS[i]);
    }
    return g_string_free(text, FALSE);
}

static void add_fact(GPtrArray *facts, const char *label, char *value) {
    g_ptr_array_add(facts, g_strdup(label));
    g_ptr_array_add(facts, value);
}

GPtrArray *rh_rounds_facts(const rh_explanation *explanation) {
    const rh_round_log *round_log = explanation->round_log;
    const rh_algorithm *algorithm = choice_of(round_log)->algorithm;
    const rh_about *about = algorithm->about;
    GPtrArray *facts = g_ptr_array_new_with_free_func(g_free);
    int extras = 0;
    for (int round = 1; round <= round_log->rounds; round++)
        extras += rh_round_log_extra(round_log, round) != NULL;
    add_fact(facts, "Rounds",
             extras > 0 ? g_strdup_printf("%d, of which %d extra", round_log->rounds, extras)
                        : g_strdup_printf("%d", round_log->rounds));
    add_fact(facts, "Traffic",
             g_strdup_printf("%s in %s message%s; at most %s from one rank",
                             rh_rounds_size(round_log, round_log->bytes).text,
                             rh_format_count(round_log->messages->len).text,
                             rh_plural(round_log->messages->len),
                             rh_rounds_size(round_log, round_log->busiest_bytes).text));
    add_fact(facts, "Cost on ideal:", rh_cost_text(about));
    if (about != NULL && about->cost != NULL)
        add_fact(facts, "", symbols_in(about->cost));
    if (round_log->fault == NULL)
        add_fact(
            facts, "Simulated time",
            g_strdup_printf("%s on %s", rh_format_seconds(explanation->seconds).text, explanation->platform));
    if (*explanation->options != '\0')
        add_fact(facts, "Options", g_strdup(explanation->options));
    if (about != NULL && about->paper != NULL)
        add_fact(facts, "Paper", g_strdup(about->paper));
    if (algorithm->caveat != NULL)
        add_fact(facts, "Caveat", g_strdup(algorithm->caveat));
    return facts;
}

static void add_holdings(GString *text, const rh_round_log *round_log, int round) {
    for (int rank = 0; rank < round_log->test_case->shape.ranks; rank++) {
        g_autofree char *held =
            rh_round_log_describe(round_log, rh_round_log_held(round_log, round, rank), true);
        g_string_append_printf(text, "    rank %-2d holds %s\n", rank, held);
    }
}

char *rh_rounds_text(const rh_explanation *explanation) {
    const rh_round_log *round_log = explanation->round_log;
    const rh_about *about = choice_of(round_log)->algorithm->about;
    GString *text = g_string_new(NULL);
    g_autofree char *title = rh_rounds_title(round_log);
    g_string_append_printf(text, "%s\n", title);
    if (about != NULL && about->idea != NULL)
        rh_add_wrapped(g_string_append_c(text, '\n'), "", about->idea);
    add_holdings(g_string_append(text, "\nAt the start\n"), round_log, 0);
    guint next = 0;
    for (int round = 1; round <= round_log->rounds; round++) {
        const char *extra = rh_round_log_extra(round_log, round);
        g_string_append_printf(text, "\nRound %d%s%s\n", round, extra != NULL ? ", extra: " : "",
                               extra != NULL ? extra : "");
        for (; next < round_log->messages->len && rh_round_log_message_at(round_log, next)->round == round;
             next++) {
            const rh_round_log_message *message = rh_round_log_message_at(round_log, next);
            g_autofree char *carried = rh_round_log_describe(round_log, &message->carried, true);
            g_string_append_printf(text, "  %2d -> %-2d %10s  %s%s\n", message->from, message->to,
                                   rh_rounds_size(round_log, message->bytes).text, carried,
                                   rh_fate_of(message));
        }
        add_holdings(text, round_log, round);
    }
    g_string_append_c(text, '\n');
    g_autoptr(GPtrArray) facts = rh_rounds_facts(explanation);
    for (guint i = 0; i < facts->len; i += 2)
        rh_add_row(text, facts->pdata[i], "%s", (const char *)facts->pdata[i + 1]);
    return g_string_free(text, FALSE);
}

static json_t *described(const rh_round_log *round_log, const rh_holding *holding) {
    g_autofree char *text = rh_round_log_describe(round_log, holding, true);
    return json_string(text);
}

static json_t *rounds_in(const rh_round_log *round_log) {
    json_t *rounds = json_array();
    guint next = 0;
    for (int round = 1; round <= round_log->rounds; round++) {
        json_t *messages = json_array();
        json_t *holdings = json_array();
        for (; next < round_log->messages->len && rh_round_log_message_at(round_log, next)->round == round;
             next++) {
            const rh_round_log_message *message = rh_round_log_message_at(round_log, next);
            json_array_append_new(messages, json_pack("{si si sI so sb}", "from", message->from, "to",
                                                      message->to, "bytes", (json_int_t)message->bytes,
                                                      "data", described(round_log, &message->carried),
                                                      "received", !message->is_lost));
        }
        for (int rank = 0; rank < round_log->test_case->shape.ranks; rank++)
            json_array_append_new(holdings, described(round_log, rh_round_log_held(round_log, round, rank)));
        json_array_append_new(rounds, json_pack("{so so so}", "extra",
                                                rh_json_text(rh_round_log_extra(round_log, round)),
                                                "messages", messages, "holdings", holdings));
    }
    return rounds;
}

/* The fields are a promise to scripts: add to them, and never rename or remove one. */
char *rh_rounds_json(const rh_explanation *explanation) {
    const rh_round_log *round_log = explanation->round_log;
    const rh_about *about = choice_of(round_log)->algorithm->about;
    const rh_json_field fields[] = {
        {"collective", json_string(rh_collective_name(round_log->test_case->shape.collective))},
        {"algorithm", rh_json_text(rh_choice_label(choice_of(round_log)))},
        {"ranks", json_integer(round_log->test_case->shape.ranks)},
        {"simulated_time", round_log->fault == NULL ? json_real(explanation->seconds) : json_null()},
        {"platform", rh_json_text(explanation->platform)},
        {"cost", rh_json_text(about != NULL ? about->cost : NULL)},
        {"messages", json_integer(round_log->messages->len)},
        {"bytes", json_integer((json_int_t)round_log->bytes)},
        {"fault", rh_json_text(round_log->fault)},
        {"rounds", rounds_in(round_log)},
    };
    return rh_json_document(fields, G_N_ELEMENTS(fields));
}
