/* rehearse diff A.json B.json [OPTIONS] */
#include "api/diff.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/terminal.h"

static const rh_command_syntax SYNTAX = {
    .usage = "Usage: rehearse diff A.json B.json [OPTIONS]\n"
             "\n"
             "Says where two predictions differ: in their options, their critical paths, their\n"
             "regions and their sites. Each file comes from --json=FILE of a replay or a run,\n"
             "or is a point in a sweep's folder.\n",
    .ending = "Exit status: 0 done, whether or not they differ; 2 bad usage or input.\n",
};

int rh_command_diff(int argc, char **argv) {
    g_auto(rh_diff_request) request;
    rh_diff_request_init(&request);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = NULL;
    if (rh_read_command_line(&SYNTAX, &request.config, argc, argv, &request.paths, &error))
        text = rh_diff(&request, &error);
    if (text != NULL)
        rh_print(stdout, "standard output", text, &error);
    return error != NULL ? rh_print_failure(error, &request.json) : 0;
}
