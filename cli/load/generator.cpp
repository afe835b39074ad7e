#include "load/generator.hpp"

#include <random>
#include <thread>

#include "output/print.hpp"
#include "pawl/server/ticket.hpp"
#include "process/file_limit.hpp"
#include "process/stop_signals.hpp"

namespace pawl::cli {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr Seconds joinPatience = 60s;
constexpr Seconds replyPatience = 20s;

std::vector<wire::Hello> makeHellos(const LoadSpec& spec, const LoadTarget& target,
                                    const std::vector<std::string>& rooms) {
    std::vector<wire::Hello> hellos;
    for (const std::string& room : rooms) {
        for (std::uint32_t index = 1; index <= spec.clients; ++index) {
            wire::Hello& hello = hellos.emplace_back(wire::Hello{
                wire::protocolVersion, simulationRevision, spec.feed, room, {}, spec.role});
            hello.player = "load-" + std::to_string(index);
            hello.view.packed = true;
            if (spec.lane) hello.lane = wire::LaneKind::dtls;
            hello.compressedTicks = true;
            hello.packedUpdates = true;
            if (target.secret.empty()) continue;
            const auto expires = std::chrono::system_clock::now() + 1h;
            hello.ticket = server::signTicket(
                {room, {hello.player, 0, spec.role}, expires, target.audience}, target.secret);
        }
    }
    return hellos;
}

void stopIfInterrupted() {
    if (isStopSignalPending()) throw Error(ErrorCode::io, "interrupted");
}

/// False if the time ran out before `done` held.
bool waitUpTo(Seconds limit, const std::function<bool()>& done = {}) {
    const auto end = Clock::now() + limit;
    for (; !done || !done(); stopIfInterrupted()) {
        const Seconds left = end - Clock::now();
        if (left <= 0s) return false;
        std::this_thread::sleep_for(std::min<Seconds>(left, 20ms));
    }
    return true;
}

/// The rooms of one run, which are deleted with it.
class LoadRooms {
public:
    explicit LoadRooms(AdminClient admin) : admin_(std::move(admin)) {}
    LoadRooms(const LoadRooms&) = delete;
    LoadRooms(LoadRooms&&) = delete;
    LoadRooms& operator=(const LoadRooms&) = delete;
    LoadRooms& operator=(LoadRooms&&) = delete;
    ~LoadRooms() {
        try {
            for (; !names_.empty(); names_.pop_back()) {
                std::ignore =
                    admin_.call({"DELETE", "/rooms/" + names_.back(), {{"purge", "true"}}});
            }
        } catch (const std::exception& error) {
            printNotice("rooms named " + prefix_ + "* are left on the server: " + error.what());
        }
    }

    /// False if the server is overloaded and `mayBeRefused`.
    bool add(const std::string& scene, bool mayBeRefused) {
        const std::string name = prefix_ + std::to_string(names_.size() + 1);
        try {
            std::ignore = admin_.call({"PUT", "/rooms/" + name, {{"pacing", "real_time"}}, scene});
        } catch (const Error& error) {
            const bool overloaded =
                std::string_view(error.what()).find("is overloaded") != std::string_view::npos;
            if (overloaded && mayBeRefused) return false;
            throw;
        }
        names_.push_back(name);
        return true;
    }
    [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

private:
    AdminClient admin_;
    std::string prefix_ = "load-" + std::to_string(std::random_device()()) + "-";
    std::vector<std::string> names_;
};

LoadReport measure(const LoadSpec& spec, const LoadTarget& target, LoadPlan plan) {
    const auto sample = [&] { return LoadSample(target.admin.call({"GET", "/metrics"})); };
    LoadClients clients(std::move(plan));
    if (!waitUpTo(joinPatience, [&] { return clients.joined(); })) {
        throw Error(ErrorCode::io, "not every client had joined after a minute");
    }
    printNotice("measuring");
    waitUpTo(Seconds(spec.warmUpSeconds));
    LoadSample before = sample();
    clients.startMeasuring();
    const auto started = Clock::now();
    waitUpTo(Seconds(spec.seconds));
    clients.stopMeasuring();
    const Seconds measured = Clock::now() - started;
    LoadSample after = sample();
    if (const std::uint64_t without = clients.figures().withoutLane; without > 0) {
        printNotice(std::to_string(without) + " clients have no lane in use");
    }
    waitUpTo(replyPatience, [&] { return clients.allAnswered(); });
    return {spec.rooms,        spec.clients,     measured,
            std::move(before), std::move(after), clients.figures()};
}

}  // namespace

LoadReport generateLoad(const LoadTarget& target, LoadSpec spec) {
    raiseFileLimit();
    // The rooms must be removed even if the run is interrupted.
    deferStopSignals();
    LoadRooms rooms(target.admin);
    while (rooms.names().size() < spec.rooms) {
        const auto made = static_cast<std::uint32_t>(rooms.names().size());
        if (!rooms.add(spec.scene, spec.untilRefused && made > 0)) spec.rooms = made;
        stopIfInterrupted();
    }
    return measure(spec, target,
                   {target.address, target.port, makeHellos(spec, target, rooms.names()),
                    spec.commands, spec.rate});
}

}  // namespace pawl::cli
