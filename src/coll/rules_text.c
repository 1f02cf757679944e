/* Reads rules: those that the program carries, and users' files. */
#include "base/lines.h"
#include "base/spelling.h"
#include "base/texts.h"
#include "base/units.h"
#include "coll/catalogue.h"
#include "coll/rules.h"

#include <string.h>

enum {
    MOST_ROWS = 100000,
    LONGEST_LINE = 4096,
};

/* rules/sources.am has these built in, beside those of base/texts.h. */
extern const char *const rh_mpich_flat_rules[], *const rh_nccl_rules[], *const rh_openmpi_4_0_rules[];

#define OWN_RULES_IN_WORDS "mpich, openmpi, smpi or nccl, or the variant mpich-flat or openmpi-4.0"

/* The default comes first. */
static const struct {
    const char *name;
    const char *const *lines;
} OWN_RULES[] = {
    {"mpich", rh_mpich_rules},     {"mpich-flat", rh_mpich_flat_rules},
    {"openmpi", rh_openmpi_rules}, {"openmpi-4.0", rh_openmpi_4_0_rules},
    {"smpi", rh_smpi_rules},       {"nccl", rh_nccl_rules},
};

static const char *const MEASURES[RH_MEASURE_COUNT] = {"ranks", "hosts", "rails",
                                                       "bytes", "block", "elements"};

/* In the order of rh_condition. */
static const char *const CONDITIONS[] = {"nonblocking",  "in-place",     "commutative",  "equal-blocks",
                                         "block-form",   "power-of-two", "shared-hosts", "few-elements",
                                         "element-each", "derived",      "one-host"};

static const unsigned ON_SIZES = RH_IF_EQUAL_BLOCKS | RH_IF_FEW_ELEMENTS | RH_IF_ELEMENT_EACH;

static rh_measure measure_named(const char *name) {
    rh_measure measure = 0;
    while (measure < RH_MEASURE_COUNT && !rh_same_name(name, MEASURES[measure]))
        measure++;
    return measure;
}

/* `text` is as in 0.0012*bytes+8, where both numbers may be left out. */
static bool read_relation(rh_rule *rule, rh_measure left, const char *sign, const char *text,
                          GError **error) {
    g_autoptr(GRegex) form =
        g_regex_new("^(?:((?:\\d+\\.?\\d*|\\.\\d+)(?:e[-+]?\\d\\d?)?)\\*)?([a-z]+)([-+](?1))?$",
                    G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_auto(GStrv) parts = g_regex_match(form, text, 0, &match) ? g_match_info_fetch_all(match) : NULL;
    if (parts == NULL || measure_named(parts[2]) == RH_MEASURE_COUNT)
        return rh_refuse(error, rule->place,
                         "cannot compare %s with '%.60s'; give a number, or a form like 0.5*bytes+8",
                         MEASURES[left], text);
    if (rh_relation_is_given(&rule->relation))
        return rh_refuse(error, rule->place, "a row may compare one measure with another only once");
    rule->relation = (rh_relation){.left = left,
                                   .right = measure_named(parts[2]),
                                   .factor = *parts[1] != '\0' ? g_ascii_strtod(parts[1], NULL) : 1,
                                   .offset = parts[3] != NULL ? g_ascii_strtod(parts[3], NULL) : 0,
                                   .if_less = *sign == '<',
                                   .if_equal = strchr(sign, '=') != NULL,
                                   .if_greater = *sign == '>'};
    return true;
}

static bool read_bound(rh_rule *rule, rh_measure measure, const char *comparison, GError **error) {
    size_t signs = strspn(comparison, "<>=");
    g_autofree char *sign = g_strndup(comparison, signs);
    uint64_t value = 0;
    if (!g_strv_contains((const char *[]){"<", "<=", ">", ">=", "=", "==", NULL}, sign))
        return rh_refuse(error, rule->place, "compare %s with <, <=, =, >= or >, as in %s<8",
                         MEASURES[measure], MEASURES[measure]);
    if (g_ascii_isalpha(comparison[signs]) || strchr(comparison, '*') != NULL)
        return read_relation(rule, measure, sign, comparison + signs, error);
    if (!rh_parse_size(comparison + signs, MEASURES[measure], rule->place, &value, error))
        return false;
    bool is_strict = strchr(sign, '=') == NULL;
    if (*sign != '<')
        rule->least[measure] = MAX(rule->least[measure], value + is_strict);
    if (*sign != '>' && value >= is_strict)
        rule->most[measure] = MIN(rule->most[measure], value - is_strict);
    return (rule->least[measure] <= rule->most[measure] && (*sign != '<' || value >= is_strict)) ||
           rh_refuse(error, rule->place, "no call can meet this row's conditions on %s", MEASURES[measure]);
}

static bool read_condition(rh_rule *rule, const char *word, GError **error) {
    bool is_negated = g_ascii_strncasecmp(word, "not-", 4) == 0 || g_ascii_strncasecmp(word, "not_", 4) == 0;
    g_autofree char *name = g_strndup(word, strcspn(word, "<>="));
    rh_suggestion suggestion = {.typed = name + (is_negated ? 4 : 0)};
    if (measure_named(name) < RH_MEASURE_COUNT)
        return read_bound(rule, measure_named(name), word + strlen(name), error);
    for (size_t i = 0; i < G_N_ELEMENTS(CONDITIONS); i++) {
        if (rh_same_name(word + (is_negated ? 4 : 0), CONDITIONS[i])) {
            *(is_negated ? &rule->excluded : &rule->required) |= 1U << i;
            return true;
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(CONDITIONS) + RH_MEASURE_COUNT; i++)
        rh_suggestion_offer(&suggestion,
                            i < RH_MEASURE_COUNT ? MEASURES[i] : CONDITIONS[i - RH_MEASURE_COUNT]);
    g_autofree char *mend = rh_suggestion_text(&suggestion);
    return rh_refuse(error, rule->place, "unknown condition '%.60s'%s", word,
                     *mend != '\0' ? mend : "; a row is COLLECTIVE [CONDITION...] ALGORITHM");
}

static bool looks_at_sizes(const rh_rule *rule) {
    bool looks = ((rule->required | rule->excluded) & ON_SIZES) != 0 || rule->relation.left >= RH_BYTES ||
                 rule->relation.right >= RH_BYTES;
    for (rh_measure measure = RH_BYTES; measure < RH_MEASURE_COUNT; measure++)
        looks = looks || rule->least[measure] > 0 || rule->most[measure] < UINT64_MAX;
    return looks;
}

static bool add_row(rh_rules *rules, const char *name, rh_rule rule, const char *algorithm, GError **error) {
    rh_collective collective = 0;
    if (!rh_collective_parse(name, rule.place, &collective, error))
        return false;
    if (rh_collective_has_private_sizes(collective) && looks_at_sizes(&rule))
        return rh_refuse(
            error, rule.place,
            "the ranks of %s do not know each other's sizes, so they could not agree on this row",
            rh_collective_name(collective));
    if (rules->rows[collective]->len == MOST_ROWS)
        return rh_refuse(error, rule.place, "the rows pass the limit of %d", MOST_ROWS);
    rule.choice = rh_choice_parse(collective, algorithm, rule.place, error);
    g_array_append_val(rules->rows[collective], rule);
    return rule.choice != NULL;
}

static bool read_row(rh_rules *rules, char **words, guint count, rh_place place, GError **error) {
    rh_rule rule = {.place = place};
    memset(rule.most, 0xFF, sizeof rule.most);
    if (count < 2 || strpbrk(words[count - 1], "<>") != NULL)
        return rh_refuse(error, place,
                         "a row ends with its algorithm, as in 'bcast bytes<4KiB binomial', not with '%.60s'",
                         words[count - 1]);
    for (guint i = 1; i + 1 < count; i++) {
        if (!read_condition(&rule, words[i], error))
            return false;
    }
    g_auto(GStrv) collectives = g_strsplit(words[0], ",", 0);
    for (char **name = collectives; *name != NULL; name++) {
        if (!add_row(rules, *name, rule, words[count - 1], error))
            return false;
    }
    return true;
}

static int own_rules_named(const char *name) {
    for (int i = 0; i < (int)G_N_ELEMENTS(OWN_RULES); i++) {
        if (rh_same_name(name, OWN_RULES[i].name))
            return i;
    }
    return -1;
}

static bool read_otherwise(rh_rules *rules, char **words, guint count, rh_place place, GError **error) {
    if (count != 2 || own_rules_named(words[1]) < 0 || rules->has_named_otherwise)
        return rh_refuse(error, place, "one line may say 'otherwise mpich', with " OWN_RULES_IN_WORDS);
    rules->otherwise = rh_rules_find(words[1], place, error);
    rules->has_named_otherwise = true;
    return true;
}

/* Without its comment, and with no blank around the signs inside a word. */
static GStrv words_of(const char *line) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const char *at = line; *at != '\0' && *at != '#'; at++) {
        const char *next = at + strspn(at, " \t");
        bool joins = text->len == 0 || strchr("<>=:,*+#", *next) != NULL ||
                     strchr("<>=:,*+", text->str[text->len - 1]) != NULL;
        if (next == at || !joins)
            g_string_append_c(text, next == at ? *at : ' ');
        at = MAX(at, next - 1);
    }
    return g_strsplit(text->str, " ", 0);
}

static bool read_line(rh_rules *rules, const char *line, rh_place place, GError **error) {
    if (strlen(line) > LONGEST_LINE)
        return rh_refuse(error, place, "the line passes the limit of %d bytes", LONGEST_LINE);
    g_auto(GStrv) words = words_of(line);
    guint count = g_strv_length(words);
    if (count == 0)
        return true;
    if (rh_same_name(words[0], "otherwise"))
        return read_otherwise(rules, words, count, place, error);
    bool *setting = rh_same_name(words[0], "skip-empty-messages") ? &rules->skips_empty_messages
                    : rh_same_name(words[0], "skip-empty-calls")  ? &rules->skips_empty_calls
                    : rh_same_name(words[0], "blocking-only")     ? &rules->is_for_blocking_calls
                                                                  : NULL;
    if (setting == NULL || count > 1)
        return read_row(rules, words, count, place, error);
    *setting = true;
    return true;
}

static rh_rules *new_rules(const char *name) {
    static GPtrArray *all;
    rh_rules *rules = g_new0(rh_rules, 1);
    rules->name = g_strdup(name);
    for (int i = 0; i < RH_COLLECTIVE_COUNT; i++)
        rules->rows[i] = g_array_new(FALSE, FALSE, sizeof(rh_rule));
    all = all != NULL ? all : g_ptr_array_new();
    g_ptr_array_add(all, rules);
    return rules;
}

static const rh_rules *own_rules(int index) {
    g_assert(index >= 0 && index < (int)G_N_ELEMENTS(OWN_RULES));
    static rh_rules *read[G_N_ELEMENTS(OWN_RULES)];
    const char *name = OWN_RULES[index].name;
    const char *const *lines = OWN_RULES[index].lines;
    if (read[index] == NULL) {
        read[index] = new_rules(name);
        g_autoptr(GError) error = NULL;
        for (size_t line = 0; lines[line] != NULL; line++)
            read_line(read[index], lines[line], (rh_place){name, line + 1}, &error);
        g_assert_no_error(error);
    }
    return read[index];
}

static const rh_rules *read_file(const char *path, GError **error) {
    rh_rules *rules = new_rules(path);
    rules->is_users = true;
    g_auto(rh_lines) lines = {0};
    g_autoptr(GError) failure = NULL;
    bool is_empty = true;
    rh_lines_open(&lines, rules->name, &failure);
    for (const char *line; failure == NULL && (line = rh_lines_next(&lines, &failure)) != NULL;
         is_empty = false)
        read_line(rules, line, lines.place, &failure);
    if (is_empty)
        (void)rh_refuse(&failure, ((rh_place){path, 0}), "the file has no rules");
    if (failure != NULL) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return NULL;
    }
    if (rules->otherwise == NULL)
        rules->otherwise = own_rules(0);
    rules->skips_empty_messages |= rules->otherwise->skips_empty_messages;
    rules->skips_empty_calls |= rules->otherwise->skips_empty_calls;
    return rules;
}

const rh_rules *rh_rules_find(const char *name, rh_place place, GError **error) {
    if (own_rules_named(name) >= 0)
        return own_rules(own_rules_named(name));
    if (g_file_test(name, G_FILE_TEST_EXISTS))
        return read_file(name, error);
    (void)rh_refuse(error, place, "there are no rules '%.60s'; choose " OWN_RULES_IN_WORDS "; or name a file",
                    name);
    return NULL;
}
