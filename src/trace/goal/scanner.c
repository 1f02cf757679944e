#include "trace/goal/scanner.h"

#include <inttypes.h>
#include <string.h>

static const char *skip_blanks(rh_goal_scanner *scanner, const char *at) {
    for (;;) {
        if (scanner->comment_line > 0) {
            const char *end = strstr(at, "*/");
            if (end == NULL)
                return "";
            scanner->comment_line = 0;
            at = end + 2;
        }
        while (g_ascii_isspace(*at))
            at++;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            return at;
        if (at[1] == '/')
            return "";
        scanner->comment_line = scanner->lines.place.line;
        at += 2;
    }
}

void rh_goal_next_token(rh_goal_scanner *scanner) {
    const char *start = scanner->rest + (*scanner->rest == ' ');
    if ((*start <= '/' && *start != '\0') || scanner->comment_line > 0)
        start = skip_blanks(scanner, start);
    const char *end = start + (*start != '\0');
    if (g_ascii_isalpha(*start) || *start == '_') {
        while (g_ascii_isalnum(*end) || *end == '_')
            end++;
    } else if (g_ascii_isdigit(*start) || *start == '-') {
        while (g_ascii_isdigit(*end) || *end == '.' || *end == ',')
            end++;
    } else {
        while ((unsigned char)*start >= 0x80 && (unsigned char)*end >= 0x80)
            end++;
    }
    scanner->token = (rh_goal_token){start, (int)(end - start)};
    scanner->rest = end;
}

/* Within a comment, a line that starts with '#' may hold its end. */
static char *read_line(rh_goal_scanner *scanner, GError **error) {
    scanner->lines.keeps_comments = scanner->comment_line > 0;
    return rh_lines_next(&scanner->lines, error);
}

bool rh_goal_next_line(rh_goal_scanner *scanner, GError **error) {
    while ((scanner->rest = read_line(scanner, error)) != NULL) {
        rh_goal_next_token(scanner);
        if (scanner->token.length > 0)
            return true;
    }
    return scanner->comment_line > 0 &&
           rh_refuse(error, ((rh_place){scanner->lines.place.file, scanner->comment_line}),
                     "this comment has no */; the file may be cut short");
}

bool rh_goal_refuse_token(const rh_goal_scanner *scanner, const char *expected, GError **error) {
    const char *doubt = scanner->lines.unterminated ? "; the file may be cut short" : "";
    if (scanner->token.length == 0)
        return rh_refuse(error, scanner->lines.place, "expected %s, but the line ends%s", expected, doubt);
    g_autofree char *found = g_utf8_make_valid(scanner->token.text, MIN(scanner->token.length, 60));
    return rh_refuse(error, scanner->lines.place, "expected %s, not '%s'%s%s", expected, found,
                     (unsigned char)*scanner->token.text >= 0x80 ? ", which is not plain ASCII" : "", doubt);
}

bool rh_goal_take_number(rh_goal_scanner *scanner, const char *what, int64_t least, int64_t most,
                         int64_t *value, GError **error) {
    rh_goal_token token = scanner->token;
    int digits = 0;
    for (*value = 0; digits < token.length && g_ascii_isdigit(token.text[digits]) && *value < INT64_MAX / 10;)
        *value = 10 * *value + (token.text[digits++] - '0');
    bool is_any = digits == 0 && rh_goal_token_is(token, "-1");
    *value = is_any ? -1 : *value;
    if ((is_any || (digits > 0 && digits == token.length)) && *value >= least && *value <= most) {
        rh_goal_next_token(scanner);
        return true;
    }
    g_autofree char *expected =
        g_strdup_printf("%s, a whole number from %" PRId64 " to %" PRId64, what, least, most);
    return rh_goal_refuse_token(scanner, expected, error);
}
