// pawl send: commands from a file or standard input, with a reply printed for each.
#include <deque>

#include "input/command_source.hpp"
#include "options/connect.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

constexpr std::size_t maxUnansweredLines = 2048;
constexpr std::size_t maxUnansweredBytes = 4 << 20;
constexpr client::Micros inputPollMicros = 2000;

struct SendOptions {
    ConnectOptions connection;
    std::string file;
    std::string player;
    bool json = false;
};

class Sender {
public:
    explicit Sender(const SendOptions& options)
        : json_(options.json),
          source_(options.file),
          client_(
              options.connection.connect({.feed = wire::Feed::none, .player = options.player})) {}

    Exit run() {
        while (!drained_ || !lines_.empty()) {
            client_->wait(inputPollMicros);
            if (client_->status().phase == client::Phase::live) submitLines();
            printLocalRefusals();
            for (const client::Notice& notice : client_->poll()) {
                if (const auto* reply = std::get_if<client::Reply>(&notice)) answer(*reply);
                if (const auto* lost = std::get_if<client::Disconnected>(&notice)) {
                    reportDisconnect(*lost);
                }
            }
        }
        return exit_;
    }

private:
    void submitLines() {
        while (!drained_ && lines_.size() < maxUnansweredLines &&
               (lines_.empty() || client_->status().queuedBytes < maxUnansweredBytes)) {
            if (submitLine()) continue;
            drained_ = source_.ended();
            if (!source_.fill()) return;
        }
    }

    bool submitLine() {
        try {
            auto request = source_.lines().next();
            if (!request) return false;
            client_->submit(std::move(request->command.operations), request->tick);
            lines_.emplace_back();
        } catch (const Error& error) {
            lines_.emplace_back(Outcome{error.code(), error.what()});
        }
        return true;
    }

    void answer(const client::Reply& reply) {
        const ErrorCode code = reply.outcome.code;
        const bool unknown = code == ErrorCode::io || code == ErrorCode::duplicate;
        if (code != ErrorCode::none) worsen(unknown ? Exit::ioFailure : Exit::refuted);
        if (reply.revised) {
            printNotice("the server lost command " + std::to_string(reply.command) +
                        " before it was durable; now: " + describe(reply.tick, reply.outcome));
            return;
        }
        print(reply.tick, reply.outcome);
        lines_.pop_front();
        printLocalRefusals();
    }

    void printLocalRefusals() {
        for (; !lines_.empty(); lines_.pop_front()) {
            const Optional<Outcome>& refusal = lines_.front();
            if (!refusal) return;
            // A well-formed command that the server would refuse too counts as a refusal.
            const bool wellFormed = refusal->code == ErrorCode::outOfRange ||
                                    refusal->code == ErrorCode::limit ||
                                    refusal->code == ErrorCode::misuse;
            worsen(wellFormed ? Exit::refuted : Exit::badInput);
            print(0, *refusal);
        }
    }

    static std::string describe(Tick tick, const Outcome& outcome) {
        if (!outcome.ok()) return "refused: " + protocol::printable(outcome.message);
        std::string text = "ok at tick " + std::to_string(tick);
        if (!outcome.created.empty()) text += ", created";
        for (const Id id : outcome.created) text += " " + toString(id);
        return text;
    }

    void print(Tick tick, const Outcome& outcome) const {
        protocol::JsonWriter line;
        line.beginObject().member("ok", outcome.ok());
        if (outcome.ok()) {
            line.member("tick", tick);
            if (!outcome.created.empty()) line.member("created", outcome.created);
        } else {
            line.member("error", outcome.message).member("code", outcome.code);
        }
        printLine(json_ ? line.endObject().str() : describe(tick, outcome), true);
    }

    void worsen(Exit exit) { exit_ = std::max(exit_, exit); }

    bool json_;
    CommandSource source_;
    std::unique_ptr<client::Client> client_;
    /// The lines whose replies are still to print: empty if sent, else why not.
    std::deque<Optional<Outcome>> lines_;
    bool drained_ = false;
    Exit exit_ = Exit::success;
};

}  // namespace

void addSend(Subcommand& pawl) {
    const auto options = std::make_shared<SendOptions>();
    Subcommand send = pawl.subcommand("send", "Send commands to a room, and print the replies");
    options->connection.declare(send);
    send.option("file", options->file, "Commands, a JSON object a line [standard input]")
        .valueName("FILE");
    send.option("--player", options->player, "Join under this name, and not as a guest")
        .valueName("NAME");
    send.jsonFlag(options->json);
    send.footer(
        "Each line gets one reply, in order, and a bad line does not stop the rest. A command "
        "that\n"
        "is sent again after a reconnect runs only once.\n\n"
        "Example:\n"
        "  echo '{\"op\": \"destroy_joint\", \"joint\": \"hook\"}' | pawl send 127.0.0.1:7400");
    send.action([options] { return Sender(*options).run(); });
}

}  // namespace pawl::cli
