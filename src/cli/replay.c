/* rehearse replay TRACE [OPTIONS] */
#include "api/replay.h"
#include "cli/commands.h"
#include "cli/simulating.h"

static const rh_command_syntax SYNTAX = {
    .usage = "Usage: rehearse replay TRACE... [OPTIONS]\n"
             "\n"
             "Predicts how long a traced MPI application takes on a platform. TRACE is a\n"
             ".trace or .rtz file, an OTF2 anchor, a DUMPI .meta file, or a SimGrid\n"
             "time-independent trace: its index, one file with every rank, or the ranks' files.\n"
             "It may also be a GOAL or Chakra graph, a shipped trace's name, or a pattern such\n"
             "as halo:ranks=64.\n",
    .ending = "Examples:\n"
              "  rehearse replay run.rtz --platform fat-tree:hosts=64,cores=8,bw=25GBps\n"
              "  rehearse replay trace.txt --platform cluster.xml --hostfile hosts --rules smpi\n"
              "\n"
              "Exit status: 0 done, 1 the simulated program failed, 2 bad usage or input.\n",
};

int rh_command_replay(int argc, char **argv) {
    g_auto(rh_replay_request) request;
    rh_replay_request_init(&request);
    g_autoptr(GError) error = NULL;
    if (rh_begin_command(&SYNTAX, &request.setup, argc, argv, &error))
        rh_replay(&request, &error);
    return rh_end_command(&request.setup, error);
}
