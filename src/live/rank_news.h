/* Tells the ranks what happens to their operations, and has them do their part in it. */
#ifndef RH_LIVE_RANK_NEWS_H
#define RH_LIVE_RANK_NEWS_H

#include "live/feeder_state.h"

/* All of a feeder's `live` but `next`. */
rh_live rh_rank_news(void);

#endif
