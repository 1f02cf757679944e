// Private to the adapter.
#ifndef RH_ENGINE_STATE_HPP
#define RH_ENGINE_STATE_HPP

#include "engine/engine.h"

#include <simgrid/s4u.hpp>

#include <string>
#include <unordered_map>
#include <vector>

struct rh_engine {
    // An actor sleeps on its semaphore, and wakes to compute for its rank or to end.
    struct Actor {
        simgrid::s4u::SemaphorePtr wake;
        double flops = 0;
        rh_event *done = nullptr;
    };

    struct Transfer {
        simgrid::s4u::CommPtr comm;
        rh_event *done;
    };

    simgrid::s4u::Engine *simgrid = nullptr;
    std::string name;
    int ranks = 0;
    bool needs_routes = true;

    std::vector<simgrid::s4u::Host *> simgrid_hosts;
    std::vector<rh_host> hosts;

    std::unordered_map<const simgrid::s4u::Link *, uint32_t> link_numbers;
    std::vector<rh_link_facts> links;
    std::vector<simgrid::s4u::Link *> route;
    std::vector<rh_hop> hops;

    const rh_engine_client *client = nullptr;
    const int *host_of_rank = nullptr;
    std::vector<Actor> actors;
    std::unordered_map<const simgrid::s4u::Activity *, Transfer> transfers;
    std::vector<simgrid::s4u::CommPtr> ended_transfers;
    size_t computations = 0;
    bool dismissed = false;
    GError *failure = nullptr;
};

#endif
