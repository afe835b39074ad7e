// pawl watch: a replica that verifies a room's ticks.
#include "options/connect.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "pawl/protocol/text.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

constexpr Tick corruptAfterTicks = 5;

struct WatchOptions {
    ConnectOptions connection;
    Tick ticks = 0;
    Tick every = 0;
    std::string corrupt;
    std::string journal;
    bool json = false;
};

class Watcher {
public:
    explicit Watcher(const WatchOptions& options) : options_(options) {
        // A tick a poll keeps the records in order with the notices.
        client::Options settings{.role = Role::spectator, .keepPoses = false, .maxTicksPerPoll = 1};
        settings.onTick = [this](const World& world, const TickResult& result) {
            records_.addEvents(world, result.events);
            ++verified_;
            recordDue_ = verified_ == options_.ticks ||
                         (options_.every != 0 && result.tick % options_.every == 0);
        };
        if (!options.corrupt.empty()) settings.tamper = [this](World& world) { corrupt(world); };
        client_ = options.connection.connect(std::move(settings), options.journal);
    }

    Exit run() {
        while (verified_ < options_.ticks && !finished_) {
            client_->wait(client::microsPerSecond);
            for (const client::Notice& notice : client_->poll()) {
                std::visit([this](const auto& each) { hear(each); }, notice);
            }
            if (failure_) throw Error(*failure_);
            if (!client_->journalFailure().empty()) {
                throw Error(ErrorCode::io, client_->journalFailure());
            }
            if (client_->status().phase == client::Phase::closed && !finished_)
                return Exit::refuted;
            recordDue_ |= finished_ && client_->confirmed() != nullptr;
            if (std::exchange(recordDue_, false)) printRecord(*client_->confirmed());
            noteStatus(client_->status());
        }
        const std::uint64_t desyncs = client_->status().desyncs;
        printNotice("verified " + std::to_string(verified_) + " ticks, up to tick " +
                    std::to_string(client_->status().tick) +
                    "; desyncs: " + std::to_string(desyncs));
        return desyncs == 0 ? Exit::success : Exit::refuted;
    }

private:
    void corrupt(World& world) {
        if (++steps_ != std::min(corruptAfterTicks, options_.ticks)) return;
        try {
            StateImage image = world.labelledImage();
            protocol::flipBit(image, options_.corrupt, "velocity.x");
            world = World(image);
        } catch (const Error& error) {
            failure_ = Error(ErrorCode::invalid, std::string("--corrupt: ") + error.what());
        }
    }

    void hear(const client::Loaded& loaded) {
        const std::string tick = std::to_string(loaded.tick);
        if (!std::exchange(joined_, true)) return printNotice("joined at tick " + tick);
        printNotice("resynced at tick " + tick + " (" + std::string(nameOf(loaded.cause)) + ")");
        records_.addEvent(
            event(loaded.tick, "resync").member("cause", loaded.cause).endObject().str());
    }

    void hear(const wire::Desync& desync) {
        protocol::JsonWriter json = event(desync.tick, "desync");
        json.member("server_hash", protocol::hashText(desync.serverHash))
            .member("replica_hash", protocol::hashText(desync.replicaHash));
        std::string text = "desync at tick " + std::to_string(desync.tick);
        if (!desync.entity.empty()) {
            json.member("entity", desync.entity).member("field", desync.fieldName);
            text +=
                ": " + protocol::quote(desync.entity) + " " + protocol::printable(desync.fieldName);
        }
        printNotice(text);
        lastDesync_ = json.endObject().str();
        records_.addEvent(lastDesync_);
    }

    void hear(const client::Disconnected& lost) {
        if (lost.reason == wire::CloseReason::finished) {
            finished_ = true;
            return printNotice("the match has finished: " + protocol::printable(lost.result));
        }
        if (lost.retrying || client_->status().desyncs == 0) return reportDisconnect(lost);
        // The desync is the finding, and there may be no world left to make a record of.
        printNotice(protocol::printable(lost.message));
        if (options_.json && !lastDesync_.empty()) {
            protocol::JsonWriter json;
            json.beginObject().member("tick", client_->status().tick).key("events").beginArray();
            printLine(json.raw(lastDesync_).endArray().endObject().str(), true);
        }
    }

    void hear(const auto& /*other*/) {}

    static protocol::JsonWriter event(Tick tick, const char* type) {
        protocol::JsonWriter json;
        json.beginObject().member("tick", tick).member("type", type);
        return json;
    }

    void printRecord(const World& world) {
        printLine(options_.json ? records_.takeJson(world) : records_.takeText(world), true);
        lastDesync_.clear();
    }

    void noteStatus(const client::Status& status) {
        if (std::exchange(roomState_, status.roomState) != status.roomState) {
            printNotice(
                "the room is " + std::string(nameOf(roomState_)) +
                (status.roomMessage.empty() ? "" : ": " + protocol::printable(status.roomMessage)));
        }
        const auto tenths = static_cast<int>(status.progress * 10);
        if (status.phase == client::Phase::loading && tenths > loadedTenths_) {
            printNotice("loading the snapshot: " + std::to_string(tenths * 10) + "%");
        }
        loadedTenths_ = tenths;
    }

    const WatchOptions& options_;
    protocol::RecordWriter records_;
    Tick steps_ = 0;
    Tick verified_ = 0;
    bool recordDue_ = false;
    bool joined_ = false;
    bool finished_ = false;
    int loadedTenths_ = 0;
    wire::RoomState roomState_ = wire::RoomState::running;
    /// As JSON, until it has been printed.
    std::string lastDesync_;
    Optional<Error> failure_;
    std::unique_ptr<client::Client> client_;
};

}  // namespace

void addWatch(Subcommand& pawl) {
    const auto options = std::make_shared<WatchOptions>();
    Subcommand watch = pawl.subcommand("watch", "Join a room as a replica, and verify its ticks");
    options->connection.declare(watch);
    watch.option("--ticks", options->ticks, "How many ticks to verify", 1).required();
    watch.option("--every", options->every, "Also print a record at each multiple of K", 1)
        .valueName("K");
    watch
        .option("--corrupt", options->corrupt,
                "Flip the lowest bit of this body's velocity.x once, to see a desync handled")
        .valueName("BODY");
    watch.option("--journal", options->journal, "Record what this replica computes in a new file")
        .valueName("FILE");
    watch.jsonFlag(options->json);
    watch.footer(
        "It joins as a spectator, which leaves no trace in the world. After a desync it resyncs "
        "and\n"
        "goes on, and exits with status 1.\n\n"
        "Example:\n"
        "  pawl watch 127.0.0.1:7400 --ticks 600 --every 60");
    watch.action([options] { return Watcher(*options).run(); });
}

}  // namespace pawl::cli
