// Totals over all rooms. Every label is an enum's name, so the number of series is fixed.
#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

#include "admin/admin_api.hpp"

namespace pawl::server {
namespace {

using prometheus::ClientMetric;
using prometheus::MetricType;

class Exposition {
public:
    explicit Exposition(const Meters& meters) : families_(meters.collect()) {}

    void family(const std::string& name, MetricType type, const std::string& help) {
        families_.push_back({name, help, type, {}});
    }
    /// Adds to the last family.
    ClientMetric& sample(auto value, std::vector<ClientMetric::Label> labels = {}) {
        ClientMetric& metric = families_.back().metric.emplace_back();
        metric.label = std::move(labels);
        metric.counter.value = metric.gauge.value = static_cast<double>(value);
        return metric;
    }
    void counter(const std::string& name, const std::string& help, auto value) {
        family(name, MetricType::Counter, help);
        sample(value);
    }
    void gauge(const std::string& name, const std::string& help, auto value) {
        family(name, MetricType::Gauge, help);
        sample(value);
    }
    [[nodiscard]] std::string text() const {
        return prometheus::TextSerializer().Serialize(families_);
    }

private:
    std::vector<prometheus::MetricFamily> families_;
};

void addRooms(Exposition& out, const std::vector<RoomInfo>& rooms) {
    out.family("pawl_rooms", MetricType::Gauge, "Rooms by state.");
    for (const std::string_view state : namesOf(wire::RoomState{})) {
        const auto inState = [&](const RoomInfo& room) { return nameOf(room.state) == state; };
        out.sample(std::ranges::count_if(rooms, inState), {{"state", std::string(state)}});
    }
    std::uint64_t clients = 0;
    RoomBacklog waiting;
    for (const RoomInfo& room : rooms) {
        clients += room.clients;
        waiting.sendBytes += room.backlog.sendBytes;
        waiting.commandBytes += room.backlog.commandBytes;
        waiting.journalBytes += room.backlog.journalBytes;
    }
    out.gauge("pawl_clients", "Clients in rooms.", clients);
    out.family("pawl_queue_bytes", MetricType::Gauge, "Waiting for sockets, a tick or the disk.");
    out.sample(waiting.sendBytes, {{"queue", "send"}});
    out.sample(waiting.commandBytes, {{"queue", "commands"}});
    out.sample(waiting.journalBytes, {{"queue", "journal"}});
}

void addTotals(Exposition& out, const RoomCounters& totals) {
    out.counter("pawl_ticks_total", "Ticks taken.", totals.ticks);
    out.counter("pawl_tick_overruns_total", "Ticks that started a whole period late.",
                totals.overruns);
    out.counter("pawl_joins_total", "Clients welcomed to a room.", totals.joins);
    out.counter("pawl_commands_total", "Commands answered.", totals.commands);
    out.counter("pawl_joint_breaks_total", "Joints that broke.", totals.jointBreaks);
    out.counter("pawl_softened_ticks_total",
                "Ticks in which a rig was iterated because the direct solver's budget ran out.",
                totals.softenedTicks);
    out.counter("pawl_desyncs_total", "Wrong hashes that replicas reported.", totals.desyncs);
    out.counter("pawl_resyncs_total", "Replicas that were sent a new snapshot.", totals.resyncs);

    out.family("pawl_tick_lateness_seconds", MetricType::Histogram,
               "How late real-time ticks started.");
    ClientMetric::Histogram& histogram = out.sample(0).histogram;
    const auto& bounds = RoomCounters::latenessBoundsMicros;
    for (std::size_t bucket = 0; bucket < totals.lateness.size(); ++bucket) {
        histogram.sample_count += totals.lateness.at(bucket);
        histogram.bucket.push_back(
            {histogram.sample_count, bucket < bounds.size()
                                         ? bounds.at(bucket) / 1e6
                                         : std::numeric_limits<double>::infinity()});
    }
    histogram.sample_sum = static_cast<double>(totals.latenessSumMicros) / 1e6;
}

void addLanes(Exposition& out, const LanePort& port) {
    const LaneCounters& lanes = port.counters();
    out.gauge("pawl_lane_listening", "1 if the UDP port is open.", port.number() != 0);
    out.gauge("pawl_lanes", "Datagram lanes whose client is answering.", lanes.up.load());
    out.counter("pawl_lane_offers_total", "Lanes offered to clients.", lanes.offers.load());
    out.counter("pawl_lane_address_changes_total", "Lanes that followed a client's new address.",
                lanes.addressChanges.load());
    out.family("pawl_lane_packets_total", MetricType::Counter, "UDP packets.");
    out.sample(lanes.packetsReceived.load(), {{"direction", "in"}});
    out.sample(lanes.packetsSent.load(), {{"direction", "out"}});
    out.family("pawl_lane_bytes_total", MetricType::Counter, "The payloads of UDP packets.");
    out.sample(lanes.bytesReceived.load(), {{"direction", "in"}});
    out.sample(lanes.bytesSent.load(), {{"direction", "out"}});
    out.family("pawl_lane_dropped_packets_total", MetricType::Counter,
               "UDP packets that the server ignored or did not send.");
    out.sample(lanes.droppedUnknown.load(), {{"reason", "unknown"}});
    out.sample(lanes.droppedOverLimit.load(), {{"reason", "over_limit"}});
    out.sample(lanes.droppedUnproven.load(), {{"reason", "unproven"}});
    out.sample(lanes.droppedUnsent.load(), {{"reason", "unsent"}});
    out.counter("pawl_lane_lost_datagrams_total", "Datagrams that clients reported missing.",
                lanes.datagramsLost.load());
    out.counter("pawl_lane_first_bytes_total", "Clients' bytes that came by lane before TCP.",
                lanes.bytesFirst.load());
    out.counter("pawl_lane_backoffs_total", "Times that a lane backed off for congestion.",
                lanes.backoffs.load());
}

void addProcess(Exposition& out) {
    out.counter("process_cpu_seconds_total", "User and system processor time.",
                static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
    long mappedPages = 0;
    if (long pages = 0; std::ifstream("/proc/self/statm") >> mappedPages >> pages) {
        out.gauge("process_resident_memory_bytes", "Resident memory.",
                  pages * ::sysconf(_SC_PAGESIZE));
    }
}

}  // namespace

std::string renderMetrics(const ServerOptions& options, const Rooms& rooms, const Gate& gate,
                          const Watchdog& watchdog) {
    Exposition out(rooms.meters());
    addRooms(out, rooms.list());
    out.gauge("pawl_rooms_limit", "The most rooms that it takes.",
              rooms.ask(&RoomDirectory::capacity));
    out.gauge("pawl_stalled_rooms", "Rooms whose tick loop is stuck.", watchdog.stalledRooms());
    out.gauge("pawl_draining", "1 once it takes no new room.", rooms.draining());
    out.gauge("pawl_load_ratio", "The share of the processors that rooms need, new ones included.",
              rooms.ask(&RoomDirectory::load));
    out.gauge("pawl_overloaded", "1 while its load keeps new rooms out.", rooms.overloaded());
    out.counter("pawl_overload_refusals_total", "New rooms refused because of the load.",
                rooms.ask(&RoomDirectory::refusedForLoad));
    out.gauge("pawl_room_threads", "Threads that run rooms.", options.threads);
    out.gauge("pawl_connections", "Open connections.", gate.connections());
    out.gauge("pawl_connections_limit", "The most connections that it takes.",
              options.maxConnections);
    if (const Optional<std::filesystem::space_info> disk = rooms.folder().space()) {
        out.gauge("pawl_disk_free_bytes", "Free space for the data folder.", disk->available);
        out.gauge("pawl_disk_size_bytes", "The size of the data folder's volume.", disk->capacity);
    }
    addTotals(out, rooms.ask(&RoomDirectory::totals));
    addLanes(out, gate.lanes());
    addProcess(out);
    return out.text();
}

}  // namespace pawl::server
