#include "simnet/seeded/audit.hpp"

#include <cmath>
#include <cstring>

#include "pawl/protocol/journal.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::simnet {
namespace {

using std::to_string;

struct History {
    double tickRate = 1;
    std::ptrdiff_t disabledBodies = 0;
    /// By tick.
    std::vector<std::uint64_t> hashes;
    std::vector<std::vector<BodyState>> bodies;
    /// For each client and command, the ticks at which it was applied.
    std::map<std::pair<std::size_t, client::CommandNumber>, std::vector<Tick>> applied;

    /// The sender and the size of the messages of each command, by the tick that it ran in.
    std::multimap<Tick, std::pair<PlayerId, std::size_t>> posted;

    void add(const World& world) {
        hashes.push_back(world.hash());
        bodies.push_back(world.bodies());
    }
};

std::size_t messageBytes(const Command& command) {
    std::size_t bytes = 0;
    for (const Operation& operation : command.operations) {
        if (const auto* post = std::get_if<PostGameMessage>(&operation)) bytes += post->data.size();
    }
    return bytes;
}

History replay(const Disk& disk) {
    History history;
    protocol::JournalReader reader(disk);
    std::unique_ptr<World> world;
    while (const auto entry = reader.next()) {
        if (const auto* keyframe = std::get_if<protocol::Keyframe>(&*entry)) {
            World stored(protocol::decodeSnapshot(keyframe->snapshot));
            require(stored.hash() == (world ? world->hash() : keyframe->hash) &&
                        (world || stored.tick() == 0),
                    [&] { return "keyframe " + to_string(keyframe->tick) + " does not follow"; });
            if (world) continue;
            world = std::make_unique<World>(std::move(stored));
            history.add(*world);
            history.tickRate = world->settings().tickRate.value_or(1);
            continue;
        }
        if (!world) throw std::runtime_error("the journal does not start with a keyframe");
        const protocol::SealedTick& sealed = std::get<protocol::TickRecord>(*entry).sealed;
        for (const Command& command : sealed.commands) {
            history.posted.insert({sealed.tick - 1, {command.player, messageBytes(command)}});
        }
        const TickResult& result = world->advance(sealed.commands);
        history.disabledBodies +=
            std::ranges::count(result.events, EventType::bodyDisabled, &Event::type);
        for (const GameMessage& message : result.messages) {
            client::CommandNumber command = 0;
            std::memcpy(&command, message.data.data(), sizeof command);
            history.applied[{message.channel, command}].push_back(sealed.tick - 1);
        }
        history.add(*world);
        require(history.hashes.back() == sealed.hash,
                [&] { return "the replay differs at tick " + to_string(sealed.tick); });
    }
    return history;
}

void checkPoses(Tick tick, const std::vector<Pose>& poses, const std::vector<BodyState>& bodies,
                double precision) {
    const auto near = [&](double a, double b) { return std::abs(a - b) <= 0.5001 * precision; };
    bool same = poses.size() == bodies.size();
    for (const BodyState& body : bodies) {
        const auto pose = std::ranges::find(poses, body.id, &Pose::id);
        same = same && pose != poses.end() && near(pose->position.x, body.position.x) &&
               near(pose->position.y, body.position.y) && near(pose->angle, body.angle);
    }
    require(same, [&] { return "a viewer had wrong poses at tick " + to_string(tick); });
}

void checkClaim(const Server& server, const History& history, const Testimony::Claim& claim,
                double precision) {
    for (std::size_t run = claim.serverRun + 1; run < server.runs.size(); ++run) {
        if (server.runs[run].recoveredTick >= claim.tick) continue;
        const bool mayBeLost = server.runs[run].afterPowerCut && !claim.durable &&
                               server.setup().settings.durability != server::Durability::strict;
        require(mayBeLost, [&] {
            return "a client heard of " + std::string(claim.durable ? "durable " : "") + "tick " +
                   to_string(claim.tick) + ", but the server restarted at " +
                   to_string(server.runs[run].recoveredTick);
        });
        return;
    }
    require(claim.tick < history.hashes.size() &&
                claim.hash.value_or(history.hashes[claim.tick]) == history.hashes[claim.tick],
            [&] { return "a client's tick " + to_string(claim.tick) + " is not in the journal"; });
    if (claim.poses) checkPoses(claim.tick, *claim.poses, history.bodies[claim.tick], precision);
}

void checkAnswer(const client::Reply& answer, const std::vector<Tick>& applied, std::size_t index) {
    const ErrorCode code = answer.outcome.code;
    const bool unknown = code == ErrorCode::io || code == ErrorCode::duplicate;
    const bool holds = unknown               ? applied.size() <= 1
                       : answer.outcome.ok() ? applied == std::vector{answer.tick}
                                             : applied.empty();
    require(holds, [&] {
        std::string text = "command " + to_string(answer.command) + " of client " +
                           to_string(index) + " was answered \"" + std::string(nameOf(code)) +
                           "\" for tick " + to_string(answer.tick) + ", but was applied at [";
        for (const Tick tick : applied) text += " " + to_string(tick);
        return text + " ]";
    });
}

/// Only messages are counted, so a player owes the room at least what is worked out here.
void checkByteBudget(const Server& server, const History& history, Tally& tally) {
    const server::RoomLimits& limits = server.setup().limits;
    std::map<PlayerId, double> owed;
    for (Tick tick = 0; tick < history.hashes.size(); ++tick) {
        // A restart forgives all debts.
        if (std::ranges::count(server.runs, tick, &Server::Run::recoveredTick) > 0) owed.clear();
        for (auto [at, end] = history.posted.equal_range(tick); at != end; ++at) {
            const auto [player, bytes] = at->second;
            require(owed[player] < limits.tickBytes, [&] {
                return "a player went past the byte budget in tick " + to_string(tick);
            });
            owed[player] += static_cast<double>(bytes);
            if (owed[player] >= limits.tickBytes) ++tally["byte budgets spent"];
        }
        for (auto& [player, bytes] : owed) {
            bytes = std::max(0.0, bytes - limits.bytesPerSecond / history.tickRate);
        }
    }
}

}  // namespace

Bytes messageFor(client::CommandNumber command, std::size_t paddingBytes) {
    Bytes data(sizeof command + paddingBytes);
    std::memcpy(data.data(), &command, sizeof command);
    return data;
}

void audit(const Server& server, std::span<const Testimony> clients, double posePrecision,
           Tally& tally) {
    History history = replay(*server.disk);
    checkByteBudget(server, history, tally);
    if (history.disabledBodies > 0) ++tally["bodies disabled"];
    for (std::size_t index = 0; index < clients.size(); ++index) {
        for (const auto& claim : clients[index].claims) {
            checkClaim(server, history, claim, posePrecision);
        }
        for (const client::Reply& answer : clients[index].answers) {
            checkAnswer(answer, history.applied[{index, answer.command}], index);
        }
    }
}

}  // namespace pawl::simnet
