/* rehearse info TRACE... [OPTIONS] */
#include "api/info.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/terminal.h"

static const rh_command_syntax SYNTAX = {
    .usage = "Usage: rehearse info TRACE... [OPTIONS]\n"
             "\n"
             "Shows a trace's ranks, calls, message sizes and communicators, and what it lacks.\n"
             "TRACE is any trace that 'rehearse replay' reads.\n",
};

int rh_command_info(int argc, char **argv) {
    g_auto(rh_info_request) request;
    rh_info_request_init(&request, rh_progress_bar());
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    if (rh_read_command_line(&SYNTAX, &request.config, argc, argv, &request.traces, &error))
        text = rh_describe_trace(&request, &error);
    rh_progress_bar_erase();
    if (text != NULL)
        rh_print(stdout, "standard output", text, &error);
    return error != NULL ? rh_print_failure(error, &request.json) : 0;
}
