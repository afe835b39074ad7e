// The server as a library: `pawl serve` is this with flags, and a game adds its Rules.
// docs/server.md describes how it behaves.
#pragma once

#include <chrono>
#include <functional>
#include <future>
#include <memory>

#include "pawl/protocol/json.hpp"
#include "pawl/server/backend_types.hpp"

namespace pawl::server {

inline constexpr std::uint16_t defaultHttpPort = 7401;

enum class LogFormat : std::uint8_t { text, json };
constexpr auto namesOf(LogFormat /*tag*/) {
    return nameList("text", "json");
}

/// A line as the server logs it, with no newline, for a program that shares its standard error.
std::string logLine(LogFormat format, LogLevel level, std::string_view message);

/// The UDP port of the datagram lane: see docs/datagrams.md.
struct LaneOptions {
    bool enabled = true;
    /// [the game port's number, or no lane if that is taken] 0 picks a free port.
    Optional<std::uint16_t> port{};
    /// [the host that the client dialled] These two are where clients are told to write.
    std::string publicHost{};
    /// [`port`, or the port that the client dialled if that has the game port's number]
    Optional<std::uint16_t> publicPort{};
};

struct ServerOptions {
    std::string host = "127.0.0.1";
    /// 0 picks a free port.
    std::uint16_t port = wire::defaultPort;
    std::uint16_t httpPort = defaultHttpPort;
    /// Holds a folder for each room. Every room in it is resumed.
    std::string dataFolder = "pawl-data";
    /// Becomes the room "main", unless the data folder has one.
    Optional<protocol::Scene> mainScene{};

    /// Signs tickets, which every client then needs. At least 32 bytes.
    std::string secret{};
    /// [the secret] For the admin API.
    std::string adminToken{};
    /// Allows an address other than loopback with no secret.
    bool insecure = false;
    /// Paths of PEM files. With them, both ports speak only TLS. They are reloaded on a change.
    std::string tlsCertificate{};
    std::string tlsKey{};
    /// Pages that may open a WebSocket besides the server's own: "https://game.example", or "*".
    std::vector<std::string> allowedOrigins{};

    /// [twice the processors, or twice the container's CPU quota] The threads that run rooms.
    unsigned threads = 0;
    std::uint32_t maxRooms = 2048;
    std::uint32_t maxConnections = 4096;
    /// From connecting to the end of the Hello.
    std::uint32_t handshakeMillis = 5000;
    RoomLimits limits{};
    /// For "main" at every start, and for new rooms that are given none.
    RoomSettings roomSettings{};

    /// /healthz fails while a tick is this much overdue.
    std::uint32_t stallMillis = 10'000;
    /// The most that an HTTP request may keep the server waiting. Each 64 KiB wins a second back.
    std::uint32_t httpTimeoutMillis = 5000;
    /// A room that has had no client for this long is closed; "main" only after its first. 0 is
    /// never.
    std::uint32_t closeEmptyMillis = 0;
    /// The oldest closed rooms are deleted past this, but never the newest. 0 is no bound.
    std::uint64_t retainClosedBytes = std::uint64_t{1} << 30;
    /// Of the Agones sidecar's REST API, from AGONES_SDK_HTTP_PORT. 0 is for none.
    std::uint16_t agonesPort = 0;
    /// How long an allocation waits for its room, and an allocated server with none for another.
    std::uint32_t agonesIdleMillis = 60'000;

    LogLevel logLevel = LogLevel::info;
    /// For standard error.
    LogFormat logFormat = LogFormat::text;

    /// Called as each room is created or resumed, for one room at a time, on a thread of the
    /// server's. It may return null. Other rooms wait to open until it returns.
    std::function<std::unique_ptr<Rules>(const std::string& room)> makeRules{};
    /// [to standard error] Called from any thread, with one line of text.
    std::function<void(LogLevel level, std::string_view line)> log{};

    /// Accepted wherever `secret` is, so that it can be rotated. They sign nothing. At most 8.
    std::vector<std::string> otherSecrets{};
    /// If set, a ticket's "aud" must name it.
    std::string ticketAudience{};

    /// How long `Server::stop` waits for the rooms.
    std::uint32_t stopMillis = 18'000;
    /// If false, the constructor returns while rooms recover; see `Server::awaitRecovery`.
    bool waitForRecovery = true;

    /// Lua rules: for "main" at every start, and for new rooms that are given none.
    protocol::RulesFile rulesFile{};
    /// Like `makeRules`, for the rules that clients run too. A room's Lua rules take their place.
    std::function<std::unique_ptr<rules::SharedRules>(const std::string& room)> makeSharedRules{};

    /// A JSON object for Rules::start, if "main" is created.
    std::string mainGameSettings{};

    /// [protocol::readScene] Reads a scene that is sent to the admin API, from any thread.
    /// tiled::readUpload takes Tiled maps too.
    std::function<protocol::Scene(std::string_view text, Optional<double> pixelsPerMetre)>
        readScene{};

    LaneOptions lane{};

    /// New rooms are refused while rooms need this much of the processors. 0 is never.
    std::uint32_t maxLoadPercent = 65;

    /// Makes the whole process ignore SIGPIPE, so that it outlives the reader of its log. The
    /// sockets of clients never raise it.
    bool ignoreSigpipe = true;
};

/// Any thread may call these except a room's own, so Rules must not. They throw Error, with
/// ErrorCode::notFound for a room that is not there.
class Server {
public:
    /// Locks the data folder, resumes its rooms and starts serving, on threads of its own. Each
    /// room takes clients as soon as it has recovered, which may be before this returns.
    explicit Server(ServerOptions options);
    Server(const Server&) = delete;
    Server(Server&&) = delete;
    Server& operator=(const Server&) = delete;
    Server& operator=(Server&&) = delete;
    ~Server();

    [[nodiscard]] std::uint16_t port() const;
    [[nodiscard]] std::uint16_t httpPort() const;
    /// 0 if it has no datagram lane.
    [[nodiscard]] std::uint16_t lanePort() const;

    /// False if some room is still recovering after `patience`. Throws what the constructor would
    /// have thrown with `waitForRecovery`.
    [[nodiscard]] bool awaitRecovery(std::chrono::milliseconds patience) const;

    /// A name is 1 to 64 letters, digits, `-` and `_`. `gameSettings` is a JSON object for
    /// Rules::start, whose refusal is thrown as ErrorCode::invalid.
    void createRoom(const std::string& name, const protocol::Scene& scene,
                    const Optional<RoomSettings>& settings = {},
                    std::string_view gameSettings = {});
    /// With Lua rules of its own, unless their text is empty.
    void createRoom(const std::string& name, const protocol::Scene& scene,
                    const Optional<RoomSettings>& settings, std::string_view gameSettings,
                    protocol::RulesFile rules);
    void createRoom(const std::string& name, World world,
                    const Optional<RoomSettings>& settings = {},
                    std::string_view gameSettings = {});
    /// Its folder moves to `.closed` in the data folder, or with `purge` is deleted.
    void closeRoom(const std::string& name, bool purge = false);

    /// These two never wait for a room.
    [[nodiscard]] std::vector<RoomInfo> rooms() const;
    [[nodiscard]] RoomInfo room(const std::string& name) const;
    /// A copy, at a tick that is in the journal.
    [[nodiscard]] World world(const std::string& room) const;

    void setPaused(const std::string& room, bool paused);
    /// Replaces its Lua rules, and goes on if they had failed. With no text, it removes them.
    void setRules(const std::string& room, protocol::RulesFile file);
    /// For a paused or stepped room. Returns once the ticks are in the journal.
    void step(const std::string& room, std::uint32_t ticks = 1);
    /// As the host, unless the command names a player. The future throws if the room ends first.
    std::future<wire::Reply> submit(const std::string& room, Command command, Tick tick = 0);

    /// By name. A ban may name a player who has not come yet. Both return once they are journaled.
    void kick(const std::string& room, const std::string& player, const std::string& reason = {},
              bool ban = false);
    /// Forgets a player's ban and kicks.
    void unban(const std::string& room, const std::string& player);

    /// The events after a cursor, or after "now", or with none from the oldest that is kept. If
    /// there is none yet, it waits up to `patience`. A cursor whose next events are gone throws
    /// ErrorCode::outOfRange.
    [[nodiscard]] EventPage events(const std::string& after = {},
                                   std::chrono::milliseconds patience = {}) const;

    /// The newest first: those of one name, or with none all.
    [[nodiscard]] std::vector<ClosedRoom> closedRooms(const std::string& name = {}) const;
    /// In these three, `id` is that of RoomInfo and RoomEvent, or "latest".
    [[nodiscard]] RoomEnding closedRoom(const std::string& name, const std::string& id) const;
    /// As one file, from the last keyframe at or before `from`.
    [[nodiscard]] Bytes closedJournal(const std::string& name, const std::string& id, Tick from = 0,
                                      Tick to = ~Tick{0}) const;
    /// `bundle` is one of RoomEnding::desyncs.
    [[nodiscard]] Bytes closedDesync(const std::string& name, const std::string& id,
                                     const std::string& bundle) const;

    /// From now on it takes no new room and is not ready. The rooms that it has go on.
    void drain();
    /// Finishes each room's tick, syncs its journal and says goodbye to its clients. Throws Error,
    /// once all is stopped, if a journal could not be synced. If a room is still stuck after
    /// `stopMillis`, it throws without waiting for that room's thread. The destructor stops the
    /// server too, and waits for every thread.
    void stop();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace pawl::server
