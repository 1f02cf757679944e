#include "sim/observe/account.h"

void rh_account_begin_call(rh_account *account, rh_result *result, int rank, const char *call) {
    account->journal_entry =
        rh_journal_add(result->journal, &(rh_entry){RH_CALL_BEGINS, .rank = rank, .stream = account->stream,
                                                    .name = call, .time = account->since});
}

void rh_account_charge(rh_account *account, rh_result *result, int rank, const char *call,
                       rh_late_partner partner, double now) {
    double seconds = now - account->since;
    if (seconds == 0)
        return;
    double counted = result->times[rank].is_left_out ? 0 : MAX(seconds - account->overlapped, 0);
    /* The overlap is a sum of many parts, so rounding can leave a trace of an action that was all hidden. */
    counted = account->overlapped > 0 && counted < 1e-12 * seconds ? 0 : counted;
    account->overlapped = 0;
    result->times[rank].spent[account->activity] += counted;
    if (account->activity != RH_COMPUTING && account->activity != RH_SLEEPING) {
        double for_partner = CLAMP(partner.time - account->since, 0, seconds);
        if (counted < seconds)
            for_partner *= counted / seconds;
        result->waiting[partner.cause] += for_partner;
        result->waiting[account->activity == RH_IN_IO ? RH_WAIT_IO : account->cause] += counted - for_partner;
    }
    /* Noise can hold a stream up before its first call. */
    if (result->journal != NULL && account->journal_entry == 0)
        rh_account_begin_call(account, result, rank, call);
    if (result->journal != NULL)
        rh_journal_add(result->journal,
                       &(rh_entry){RH_CALL_ENDS, (uint8_t)account->activity, .rank = rank,
                                   .stream = account->stream, .name = call, .time = now,
                                   .since = account->since, .opening = account->journal_entry});
    account->since = now;
}
