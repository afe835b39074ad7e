#include "core/match.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <set>

#include "core/goodbye.hpp"
#include "pawl/protocol/json_text.hpp"
#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::server {
namespace {

/// A reason as a client can be sent it.
std::string reasonText(std::string reason, const char* ifEmpty) {
    if (reason.empty()) return ifEmpty;
    // A character that this cut splits lies past the last one.
    reason.resize(std::min(reason.size(), 2 * Match::maxReasonBytes));
    std::string valid;
    bool replacing = false;
    for (std::string_view rest = reason; !rest.empty();) {
        const std::size_t size = protocol::characterBytes(rest);
        const bool continuesSequence = replacing && (rest.front() & 0xC0) == 0x80;
        if (!continuesSequence) valid += size > 0 ? rest.substr(0, size) : "\xEF\xBF\xBD";
        replacing = size == 0;
        rest.remove_prefix(std::max<std::size_t>(size, 1));
    }
    return cutText(std::move(valid), Match::maxReasonBytes);
}

wire::CloseReason closeReasonOf(bool ban) {
    return ban ? wire::CloseReason::banned : wire::CloseReason::kicked;
}

Optional<PlayerId> findPlayerId(const World& world, const std::string& name) {
    for (const PlayerState& player : world.players()) {
        if (player.id != hostPlayer && player.name == name) return player.id;
    }
    return std::nullopt;
}

}  // namespace

std::string checkedGameJson(std::string_view text, std::string_view what) {
    std::string json = protocol::compactJson(text, what);
    if (json.size() > maxGameJsonBytes) {
        throw Error(ErrorCode::limit,
                    std::string(what) + ": it has " + std::to_string(json.size()) +
                        " bytes, and the limit is " + std::to_string(maxGameJsonBytes));
    }
    return json;
}

MatchRecord newMatch(std::string_view gameSettings) {
    if (gameSettings.empty()) return {};
    MatchRecord match{.gameSettings = checkedGameJson(gameSettings, "game settings")};
    if (!match.gameSettings.starts_with('{')) {
        throw Error(ErrorCode::invalid, "the game settings must be a JSON object");
    }
    return match;
}

std::uint64_t passOf(const wire::Hello& hello) {
    const std::string& text = hello.ticket.empty() ? hello.session : hello.ticket;
    return text.empty() ? 0 : XXH3_64bits(text.data(), text.size());
}

Match::Match(const Parts& parts, MatchRecord record, const std::vector<Pass>& passes)
    : room_(parts), record_(std::move(record)) {
    for (const Pass& pass : passes) passes_[pass.player] = pass.digest;
    forgetUnusedPasses();
}

std::vector<Command> Match::start() {
    if (!room_.rules) return {};
    const std::string settings = record_.gameSettings.empty() ? "{}" : record_.gameSettings;
    try {
        return room_.rules->start(room_.timeline.world(), settings);
    } catch (const Error& error) {
        throw Error(ErrorCode::invalid, std::string("the rules refuse the room: ") + error.what());
    }
}

bool Match::refuse(Client& client) {
    const std::string name = playerNameOf(client);
    // A ban replaces its player's kicks, so at most one kind matches.
    const auto found = std::ranges::find_if(record_.exclusions, [&](const Exclusion& each) {
        return each.player == name && (each.pass == 0 || each.pass == client.pass);
    });
    if (found != record_.exclusions.end()) {
        room_.clients.dismiss(client, closeReasonOf(found->ban), found->reason);
    } else if (room_.rules) {
        if (auto reason = room_.rules->refuseJoiner(room_.timeline.world(), client.identity)) {
            room_.clients.dismiss(client, wire::CloseReason::refused,
                                  reasonText(std::move(*reason), "refused by the game's rules"));
        }
    }
    return client.dismissal.has_value();
}

void Match::noteWelcome(const Client& client) {
    const std::string& name = client.identity.player;
    if (client.player == hostPlayer || name.empty() || client.pass == 0) return;
    if (std::exchange(passes_[name], client.pass) != client.pass) newPasses_[name] = client.pass;
    if (passes_.size() > std::size_t{2} * limits::players) forgetUnusedPasses();
}

void Match::forgetUnusedPasses() {
    std::set<std::string> names;
    for (const PlayerState& player : room_.timeline.world().players()) names.insert(player.name);
    for (const auto& [connection, client] : room_.clients) {
        if (client.player != hostPlayer) names.insert(client.identity.player);
    }
    const auto unused = [&](const auto& pass) { return !names.contains(pass.first); };
    std::erase_if(passes_, unused);
    std::erase_if(newPasses_, unused);
}

void Match::afterTick(std::span<const Command> commands, const TickResult& result) {
    const World& world = room_.timeline.world();
    Rulings rulings = room_.rules ? room_.rules->rulings(world) : Rulings{};
    const std::string json =
        rulings.result ? checkedGameJson(*rulings.result, "the rules' result") : "";
    for (Kick& kick : rulings.kicks) {
        const Optional<PlayerState> player = world.player(kick.player);
        if (!player || player->id == hostPlayer) continue;
        kickPlayer(player->id, player->name, std::move(kick.reason), kick.ban);
    }
    for (std::size_t index = 0; index < commands.size(); ++index) {
        for (const Operation& operation : commands[index].operations) {
            const auto* leave = std::get_if<Leave>(&operation);
            if (leave && result.outcomes[index].ok()) kickIfConnected(leave->player);
        }
    }
    if (json.empty()) return;
    record_.result = json;
    recordChanged_ = true;
}

void Match::kickIfConnected(PlayerId id) {
    const Client* client = room_.roster.clientOf(id);
    // A Join later in the tick has undone the Leave.
    if (!client || room_.timeline.world().player(id).value_or(PlayerState{}).present) return;
    kickPlayer(id, playerNameOf(*client), "this player has been removed from the room", false);
}

void Match::kick(const std::string& player, std::string reason, bool ban) {
    const PlayerId id = findPlayerId(room_.timeline.world(), player).value_or(hostPlayer);
    kickPlayer(id, player, std::move(reason), ban);
}

void Match::kickPlayer(PlayerId id, const std::string& name, std::string reason, bool ban) {
    reason = reasonText(std::move(reason), ban ? "banned from the room" : "kicked from the room");
    std::set<std::uint64_t> passes;
    if (const auto last = passes_.find(name); last != passes_.end()) passes.insert(last->second);
    for (auto& [connection, client] : room_.clients) {
        const bool byId = id != hostPlayer && client.player == id;
        if (!byId && (name.empty() || playerNameOf(client) != name)) continue;
        if (client.pass != 0) passes.insert(client.pass);
        room_.clients.dismiss(client, closeReasonOf(ban), reason);
        room_.roster.expel(client.player);
    }
    room_.roster.expel(id);

    // A guest's name is made from its session, so the name alone says who it is.
    if (ban || isGuestName(name)) passes = {0};
    if (name.empty()) return;
    for (const std::uint64_t pass : passes) exclude({name, pass, ban, reason});
}

void Match::exclude(Exclusion exclusion) {
    std::vector<Exclusion>& all = record_.exclusions;
    const auto samePlayer = [&](const Exclusion& each) { return each.player == exclusion.player; };
    const auto covers = [&](const Exclusion& each) {
        return samePlayer(each) && (each.ban || (!exclusion.ban && each.pass == exclusion.pass));
    };
    if (std::ranges::any_of(all, covers)) return;
    if (exclusion.ban) std::erase_if(all, samePlayer);
    room_.report.log(LogLevel::info, protocol::quote(exclusion.player) +
                                         (exclusion.ban ? " is banned: " : " is kicked: ") +
                                         protocol::quote(exclusion.reason));
    all.push_back(std::move(exclusion));
    recordChanged_ = true;
    if (all.size() <= maxExclusions) return;

    auto oldest = std::ranges::find(all, false, &Exclusion::ban);
    if (oldest == all.end()) oldest = all.begin();
    room_.report.log(LogLevel::warning, "the room has its limit of kicks and bans, so " +
                                            protocol::quote(oldest->player) + " may come back");
    all.erase(oldest);
}

void Match::pardon(const std::string& player) {
    std::erase_if(record_.exclusions, [&](const Exclusion& each) { return each.player == player; });
    recordChanged_ = true;
}

bool Match::knows(const std::string& player) const {
    const auto isNamed = [&](const auto& entry) { return playerNameOf(entry.second) == player; };
    return findPlayerId(room_.timeline.world(), player) ||
           std::ranges::any_of(room_.clients, isNamed);
}

bool Match::excludes(const std::string& player) const {
    return std::ranges::count(record_.exclusions, player, &Exclusion::player) > 0;
}

void Match::addAllTo(RoomMetadata& metadata) const {
    metadata.match = record_;
    for (const auto& [player, digest] : passes_) metadata.passes.push_back({player, digest});
}

bool Match::takeChanges(RoomMetadata& metadata) {
    if (std::exchange(recordChanged_, false)) metadata.match = record_;
    for (const auto& [player, digest] : newPasses_) metadata.passes.push_back({player, digest});
    newPasses_.clear();
    return metadata.match || !metadata.passes.empty();
}

}  // namespace pawl::server
