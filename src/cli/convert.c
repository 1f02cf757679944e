/* rehearse convert IN... OUT [OPTIONS] */
#include "api/convert.h"
#include "cli/command_line.h"
#include "cli/commands.h"
#include "cli/terminal.h"

static const rh_command_syntax SYNTAX = {
    .usage = "Usage: rehearse convert IN... OUT [OPTIONS]\n"
             "\n"
             "Writes a trace in another format. IN is any trace that 'rehearse replay' reads.\n"
             "OUT's ending chooses the format:\n"
             "  .trace      Rehearse's text, to read or edit\n"
             "  .rtz        Rehearse's packed form, which is small and quick to replay\n"
             "  .ti, .txt   SimGrid's TI format, if it can hold all that a replay needs\n"
             "  .goal       A schedule for LogGOPSim\n",
    .ending = "Examples:\n"
              "  rehearse convert run.rtz run.trace\n"
              "  rehearse convert scorep-run/traces.otf2 run.rtz\n"
              "\n"
              "Exit status: 0 done, 1 the traced program is at fault, 2 bad usage or input.\n",
};

int rh_command_convert(int argc, char **argv) {
    g_auto(rh_convert_request) request;
    rh_convert_request_init(&request, rh_progress_bar());
    g_autoptr(GError) error = NULL;
    if (rh_read_command_line(&SYNTAX, &request.config, argc, argv, &request.operands, &error) &&
        rh_convert_prepare(&request, &error)) {
        rh_tell_if_interrupted(request.output, "nothing was written");
        rh_convert(&request, &error);
    }
    rh_progress_bar_erase();
    if (error != NULL)
        return rh_print_error(error);
    rh_print_notes(request.notes);
    return 0;
}
