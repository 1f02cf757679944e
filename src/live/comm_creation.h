/* The creation of communicators and windows. The simulator works out once who is in each, in place of the
 * messages that the members would exchange. The action that each member then takes gives the call its cost,
 * and holds the rank until all have come. */
#ifndef RH_LIVE_COMM_CREATION_H
#define RH_LIVE_COMM_CREATION_H

#include "action/definitions.h"
#include "channel/channel.h"

typedef struct rh_comm_creations rh_comm_creations;

/* Borrows both arguments until it is freed. */
rh_comm_creations *rh_comm_creations_new(rh_definitions *definitions, rh_shared_segment *segment);
void rh_comm_creations_free(rh_comm_creations *creations);

/* Gives the rank's view of the communicator. */
bool rh_comm_creations_view(rh_comm_creations *creations, int rank, uint32_t comm, rh_shared_comm_view *view,
                            GError **error);

/* Makes a communicator of two ranks, and gives each its view. */
bool rh_comm_creations_pair(rh_comm_creations *creations, int first, rh_shared_comm_view *firsts_view,
                            int second, rh_shared_comm_view *seconds_view, GError **error);

/* Defines a communicator with the same members. A copy of MPI_COMM_SELF has `rank` alone. */
bool rh_define_copy_of_comm(rh_definitions *definitions, uint32_t original, int32_t rank, rh_place place,
                            uint32_t *copy, GError **error);

/* Adds a rank's RH_SPLIT, RH_COPY, RH_ASSEMBLE or RH_EXPOSE to its creation. For the last two, it also puts
 * the new communicator or window in the action. A split fills in `created` when its last member comes. */
bool rh_comm_creations_join(rh_comm_creations *creations, int rank, const rh_command *command,
                            rh_action *action, rh_shared_comm_view *created, GError **error);

#endif
