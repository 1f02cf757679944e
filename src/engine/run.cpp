// Runs the simulation as a SimGrid resource model, with an actor for each rank.
#include "engine/state.hpp"
#include "engine/versions.hpp"

#include <simgrid/Exception.hpp>
#include <simgrid/kernel/resource/Model.hpp>

#include <algorithm>

namespace s4u = simgrid::s4u;

namespace {

s4u::Host *host_of(const rh_engine &engine, int rank) {
    s4u::Host *host = engine.simgrid_hosts[static_cast<size_t>(engine.host_of_rank[rank])];
    g_assert(host != nullptr);
    return host;
}

void report_done(const rh_engine &engine, rh_event *done) {
    rh_event_queue_after(engine.client->event_queue, done, 0);
}

void dismiss_actors(rh_engine &engine) {
    if (engine.dismissed)
        return;
    engine.dismissed = true;
    for (const rh_engine::Actor &actor : engine.actors)
        actor.wake->release();
}

class ClientModel : public simgrid::kernel::resource::Model {
  public:
    explicit ClientModel(rh_engine &engine) : Model("Rehearse"), engine_(engine) {
    }

    double next_occurring_event(double now) override {
        double time = engine_.failure != nullptr ? -1 : engine_.client->next_time(engine_.client->context);
        if (time >= 0)
            return std::max(0.0, time - now);
        // Actors that were still asleep would make SimGrid report a deadlock in its own terms.
        if (engine_.failure != nullptr || rh_engine_work_in_progress(&engine_) == 0)
            dismiss_actors(engine_);
        return -1;
    }

    void update_actions_state(double now, double /*delta*/) override {
        engine_.ended_transfers.clear();
        if (engine_.failure == nullptr)
            engine_.client->advance(engine_.client->context, now);
    }

  private:
    rh_engine &engine_;
};

void compute(rh_engine &engine, double flops, rh_event *done) {
    s4u::this_actor::execute(flops);
    engine.computations--;
    report_done(engine, done);
}

void run_actor(rh_engine &engine, rh_engine::Actor &actor, int first_rank, int end_rank) {
    for (int rank = first_rank; rank < end_rank; rank++)
        engine.client->start_rank(engine.client->context, rank);
    for (actor.wake->acquire(); !engine.dismissed; actor.wake->acquire())
        compute(engine, actor.flops, actor.done);
}

int ranks_per_actor(const rh_engine &engine) {
    int most = engine.client->has_work_for_actors ? RH_MAX_ACTORS : RH_MAX_IDLE_ACTORS;
    return (engine.ranks + most - 1) / most;
}

// An actor lives on the host of its first rank. A rank that computes in SimGrid needs its own host as well.
std::vector<int> hosts_with_actors(const rh_engine &engine) {
    int stride = engine.client->has_work_for_actors ? 1 : ranks_per_actor(engine);
    std::vector<int> hosts;
    for (int rank = 0; rank < engine.ranks; rank += stride)
        hosts.push_back(engine.host_of_rank[rank]);
    std::sort(hosts.begin(), hosts.end());
    hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
    return hosts;
}

bool start_on_cluster(rh_engine &engine, GError **error) {
    if (!engine.uses_simgrid_network || engine.xml.empty() || rh_machine_has_removed_links(engine.machine))
        return engine.load_hosts(hosts_with_actors(engine), error);
    if (!engine.load_whole_platform(error))
        return false;
    engine.match_hosts_by_name();
    engine.copy_edited_links();
    return true;
}

void create_actors(rh_engine &engine) {
    int ranks_each = ranks_per_actor(engine);
    engine.actors.resize(static_cast<size_t>((engine.ranks + ranks_each - 1) / ranks_each));
    int first = 0;
    for (rh_engine::Actor &actor : engine.actors) {
        int end = std::min(engine.ranks, first + ranks_each);
        actor.wake = s4u::Semaphore::create(0);
        versions::add_actor(std::to_string(first), host_of(engine, first),
                            [&engine, &actor, first, end] { run_actor(engine, actor, first, end); });
        first = end;
    }
}

void fail(rh_engine &engine, const std::string &what) {
    rh_set_error(&engine.failure, RH_ERROR_PROGRAM, rh_engine_current_place(),
                 "%s at %g s, as its state profile says; an MPI program does not survive that", what.c_str(),
                 s4u::Engine::get_clock());
}

void end_transfer(rh_engine &engine, const s4u::Activity &activity) {
    auto found = engine.transfers.find(&activity);
    if (found == engine.transfers.end())
        return;
    const auto &[comm, done] = found->second;
    if (activity.get_state() == s4u::Activity::State::FINISHED)
        report_done(engine, done);
    else
        fail(engine, "the route from host '" + comm->get_source()->get_name() + "' to host '" +
                         comm->get_destination()->get_name() + "' fails");
    // SimGrid goes on using the activity after this signal.
    engine.ended_transfers.push_back(comm);
    engine.transfers.erase(found);
}

void check_host(rh_engine &engine, const s4u::Host &host) {
    if (host.is_on() || engine.dismissed)
        return;
    auto found = std::find(engine.simgrid_hosts.begin(), engine.simgrid_hosts.end(), &host);
    if (engine.client->needs_host(engine.client->context,
                                  static_cast<int>(found - engine.simgrid_hosts.begin())))
        fail(engine, "host '" + host.get_name() + "' is down");
}

} // namespace

bool rh_engine_run(rh_engine *engine, const int *host_of_rank, const rh_engine_client *client,
                   GError **error) {
    g_assert(engine->machine != nullptr && engine->client == nullptr);
    engine->client = client;
    engine->host_of_rank = host_of_rank;
    if (engine->simgrid == nullptr && !start_on_cluster(*engine, error))
        return false;
    for (const s4u::Host *host : engine->simgrid_hosts) {
        if (host != nullptr && engine->failure == nullptr)
            check_host(*engine, *host);
    }
    try {
        if (engine->failure == nullptr) {
            engine->simgrid->add_model(std::make_shared<ClientModel>(*engine));
            versions::on_transfer_end([engine](const s4u::Activity &ended) { end_transfer(*engine, ended); });
            versions::on_host_switch([engine](const s4u::Host &host) { check_host(*engine, host); });
            create_actors(*engine);
            engine->simgrid->run();
        }
    } catch (const std::exception &problem) {
        (void)rh_refuse(&engine->failure, rh_engine_current_place(), "SimGrid stopped: %s", problem.what());
    }
    if (engine->failure == nullptr)
        return true;
    g_propagate_error(error, g_steal_pointer(&engine->failure));
    return false;
}

bool rh_engine_transfer(rh_engine *engine, int from, int to, uint64_t bytes, rh_event *done, GError **error) {
    g_assert(engine->uses_simgrid_network && engine->client->has_work_for_actors);
    // SimGrid would abort on a missing route. ns-3, which has no factors, finds routes of its own.
    rh_router router = rh_machine_router(engine->machine);
    rh_path path;
    if (engine->factors != nullptr && !router.find(router.context, from, to, true, &path, error))
        return false;
    s4u::Host *source = engine->simgrid_hosts[static_cast<size_t>(from)];
    s4u::Host *destination = engine->simgrid_hosts[static_cast<size_t>(to)];
    if (!source->is_on() || !destination->is_on()) {
        fail(*engine, "host '" + (source->is_on() ? destination : source)->get_name() + "' is down");
        return true;
    }
    try {
        s4u::CommPtr comm = s4u::Comm::sendto_init(source, destination)->set_payload_size(bytes);
        engine->transfers.emplace(comm.get(), rh_engine::Transfer{comm, done});
        comm->start();
        return true;
    } catch (const std::exception &problem) {
        return rh_refuse(error, rh_engine_current_place(), "SimGrid cannot send from '%s' to '%s': %s",
                         source->get_cname(), destination->get_cname(), problem.what());
    }
}

void rh_engine_compute(rh_engine *engine, int rank, double flops, rh_event *done) {
    g_assert(engine->client->has_work_for_actors);
    // SimGrid cannot change the speed of a sealed host, so the work is scaled instead.
    const rh_host &host = engine->host(engine->host_of_rank[rank]);
    flops *= host.speed_before_edits / host.speed;
    engine->computations++;
    if (engine->ranks > RH_MAX_ACTORS || rank >= engine->ranks) {
        // The rank's actor is shared, and lives on another rank's host; or it was spawned, and has none.
        versions::add_actor("compute", host_of(*engine, rank),
                            [engine, flops, done] { compute(*engine, flops, done); });
        return;
    }
    rh_engine::Actor &actor = engine->actors[static_cast<size_t>(rank)];
    actor.flops = flops;
    actor.done = done;
    actor.wake->release();
}

bool rh_engine_has_host(const rh_engine *engine, int host) {
    return engine->simgrid_hosts[static_cast<size_t>(host)] != nullptr;
}

size_t rh_engine_work_in_progress(const rh_engine *engine) {
    return engine->computations + engine->transfers.size();
}
