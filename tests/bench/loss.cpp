// The clients of loss.py: loss_bench ADDRESS SECONDS lane|stream prints how late ticks and inputs
// were, as JSON. Late means later than that client's quickest twentieth, which leaves out the
// link's own delay.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <deque>
#include <string>
#include <thread>

#include "pawl/client/client.hpp"

namespace {

using namespace pawl;
using Clock = std::chrono::steady_clock;

constexpr std::size_t playerCount = 4;
/// For joining, and for the lane's handshake.
constexpr double warmUpSeconds = 3;

double secondsSince(Clock::time_point start) {
    return std::chrono::duration<double>(Clock::now() - start).count();
}

class Player {
public:
    Player(const std::string& address, bool lane)
        : client_(address, {.onTick = [this](const World& world,
                                             const TickResult& /*result*/) { sawTick(world); },
                            .lane = lane ? wire::LaneKind::dtls : wire::LaneKind::none}) {}

    /// Sends an input for each tick's worth of time, as a player who aims on every frame does.
    void play(bool measuring) {
        measuring_ = measuring;
        const double now = ticksOfTime();
        if (status().phase == client::Phase::live && now >= nextInput_) {
            nextInput_ = std::max(nextInput_, now - 1) + 1;
            client_.submit({SetInput{.buttons = ++inputs_ % 2}});
            sent_.push_back(measuring ? Optional<double>(now) : std::nullopt);
        }
        for (const client::Notice& notice : client_.poll()) {
            if (const auto* ended = std::get_if<client::Disconnected>(&notice)) {
                throw Error(ErrorCode::io, ended->message);
            }
            if (const auto* reply = std::get_if<client::Reply>(&notice)) sawReply(*reply);
        }
    }

    [[nodiscard]] const client::Status& status() const { return client_.status(); }

    /// Both are in ticks, from any origin. An input's is from sending it to the tick that ran it.
    std::vector<double> tickDelays;
    std::vector<double> inputDelays;

private:
    [[nodiscard]] double ticksOfTime() const { return secondsSince(start_) * status().tickRate; }

    void sawTick(const World& world) {
        if (measuring_) tickDelays.push_back(ticksOfTime() - static_cast<double>(world.tick()));
    }

    void sawReply(const client::Reply& reply) {
        if (!reply.outcome.ok()) throw Error(ErrorCode::io, reply.outcome.message);
        if (const Optional<double> sent = sent_.front()) {
            inputDelays.push_back(static_cast<double>(reply.tick) - *sent);
        }
        sent_.pop_front();
    }

    client::Client client_;
    bool measuring_ = false;
    Clock::time_point start_ = Clock::now();
    double nextInput_ = 0;
    std::uint32_t inputs_ = 0;
    std::deque<Optional<double>> sent_;
};

struct Tally {
    std::size_t all = 0;
    std::size_t late = 0;

    void add(std::vector<double> delays) {
        if (delays.empty()) throw Error(ErrorCode::io, "a client measured nothing");
        // Not the very least: a server that catches up after a stall lets an input in early.
        std::ranges::sort(delays);
        const double least = delays[delays.size() / 20];
        all += delays.size();
        late += std::ranges::count_if(delays, [&](double delay) { return delay - least > 2; });
    }
};

void measure(const std::string& address, double seconds, bool lane) {
    std::deque<Player> players;
    while (players.size() < playerCount) players.emplace_back(address, lane);
    const Clock::time_point start = Clock::now();
    // The last two seconds are for the replies that are still on their way.
    for (double now = 0; now < warmUpSeconds + seconds + 2;) {
        for (Player& player : players) {
            player.play(now >= warmUpSeconds && now < warmUpSeconds + seconds);
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
        now = secondsSince(start);
    }
    Tally ticks;
    Tally inputs;
    std::size_t lanes = 0;
    for (const Player& player : players) {
        if (player.status().desyncs > 0) throw Error(ErrorCode::io, "a replica desynced");
        ticks.add(player.tickDelays);
        inputs.add(player.inputDelays);
        lanes += player.status().laneInUse ? 1 : 0;
    }
    std::printf(
        "{\"ticks\": %zu, \"late_ticks\": %zu, \"inputs\": %zu, \"late_inputs\": %zu, "
        "\"clients\": %zu, \"lanes\": %zu}\n",
        ticks.all, ticks.late, inputs.all, inputs.late, players.size(), lanes);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 4) throw Error(ErrorCode::invalid, "usage: loss_bench ADDRESS SECONDS lane|stream");
    measure(argv[1], std::stod(argv[2]), std::string_view(argv[3]) == "lane");
    return 0;
} catch (const std::exception& error) {
    static_cast<void>(std::fprintf(stderr, "%s\n", error.what()));
    return 1;
}
