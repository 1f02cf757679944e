#include "sim/observe/energy.h"

/* Less than this is what rounding leaves of loads that were added and taken away. */
static const double LEAST_LOAD = 1e-9;

typedef struct {
    double cores, since;
    double joules; /* beyond those of an idle host */
} host_meter;

struct rh_energy_meter {
    const rh_conditions *conditions;
    const rh_host *hosts;
    const rh_power *power;
    int count;
    host_meter of_host[];
};

rh_energy_meter *rh_energy_meter_new(const rh_machine *machine, const rh_conditions *conditions) {
    if (rh_machine_power(machine) == NULL)
        return NULL;
    int count = 0;
    const rh_host *hosts = rh_machine_hosts(machine, &count);
    rh_energy_meter *meter = g_malloc0(sizeof *meter + (size_t)count * sizeof(host_meter));
    *meter = (rh_energy_meter){conditions, hosts, rh_machine_power(machine), count};
    return meter;
}

void rh_energy_meter_free(rh_energy_meter *meter) {
    g_free(meter);
}

/* As in SimGrid, a core that a profile leaves half its speed is half loaded. */
static double seconds_of_full_load(const rh_energy_meter *meter, int host, double from, double to) {
    rh_host_history history = rh_history_of_host(meter->conditions, host);
    return history.has_speed_profile
               ? rh_step_function_area(history.speed, to) - rh_step_function_area(history.speed, from)
               : to - from;
}

static void catch_up(rh_energy_meter *meter, int host, double now) {
    host_meter *own = &meter->of_host[host];
    const rh_power *power = &meter->power[host];
    if (now <= own->since)
        return;
    if (own->cores > LEAST_LOAD)
        own->joules += (power->least - power->idle) * (now - own->since) +
                       (power->busy - power->least) * MIN(own->cores / meter->hosts[host].cores, 1) *
                           seconds_of_full_load(meter, host, own->since, now);
    own->since = now;
}

void rh_energy_meter_add_load(rh_energy_meter *meter, int host, double cores, double now) {
    catch_up(meter, host, now);
    meter->of_host[host].cores += cores;
}

double rh_energy_meter_read(rh_energy_meter *meter, const int *ranks_on_host, double now) {
    double joules = 0;
    for (int host = 0; host < meter->count; host++) {
        if (ranks_on_host != NULL && ranks_on_host[host] == 0)
            continue;
        const rh_step_function *state = rh_history_of_host(meter->conditions, host).state;
        double up = state != NULL ? rh_step_function_area(state, now) : now;
        catch_up(meter, host, now);
        joules +=
            meter->of_host[host].joules + meter->power[host].idle * up + meter->power[host].off * (now - up);
    }
    return joules;
}
