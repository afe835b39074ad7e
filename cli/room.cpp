#include <algorithm>
#include <set>

#include "admin/client.hpp"
#include "admin/responses.hpp"
#include "input/game_settings.hpp"
#include "input/rules.hpp"
#include "input/scenes.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/storage.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

constexpr std::size_t maxUploadBytes = 64 << 20;

std::string pathPart(const std::string& text) {
    const auto isSafe = [](char each) {
        return std::isalnum(each & 0xFF) != 0 || each == '-' || each == '.';
    };
    if (std::ranges::all_of(text, isSafe)) return text;
    throw Error(ErrorCode::invalid,
                protocol::quote(text) + " is no room's id, nor a bundle's name");
}

/// One of `pawl room`'s verbs, which is one request.
struct Verb {
    std::string method;
    /// The path, or what follows the room's name in it.
    std::string suffix;
    bool forOneRoom = true;
    AdminClient client{};
    std::string room{};
    std::string upload{};
    std::string download{};
    /// Flags that become the query's parameters.
    std::map<std::string, std::string> parameters{};
    bool purge = false;
    bool json = false;
    /// The files of the game's settings and of its rules.
    std::string game{};
    std::string rules{};
    /// The id of a closed room, or "latest". Empty for the open room.
    std::string closedId{};
    /// What follows `suffix` in the path.
    std::string item{};
    Optional<double> pixelsPerMetre{};

    void addParameter(Subcommand& command, const std::string& flag, const std::string& name,
                      const std::string& valueName, const std::string& help) {
        command.option(flag, parameters[name], help).valueName(valueName);
    }

    [[nodiscard]] std::string pathOfRoom() const {
        const std::string path = roomPath(room);
        return closedId.empty() ? path : "/closed/" + room + "/" + pathPart(closedId);
    }

    /// The scene, the game's settings and its rules, as one body.
    [[nodiscard]] std::string envelopeOf(const std::string& scene) const {
        protocol::JsonWriter envelope;
        envelope.beginObject();
        if (!game.empty()) envelope.key("game").raw(loadGameSettings(game));
        if (!rules.empty()) envelope.member("rules", loadRules(rules));
        if (scene.empty()) return envelope.endObject().str();
        const protocol::FileType type = protocol::identifyFile(Bytes(scene.begin(), scene.end()));
        if (type == protocol::FileType::journal || type == protocol::FileType::snapshot) {
            throw Error(ErrorCode::invalid,
                        "--game and --rules go with a scene, not a snapshot or a journal");
        }
        // The server could not name the file and line of a mistake.
        static_cast<void>(protocol::readScene(scene, upload));
        return envelope.key("scene").raw(protocol::compactJson(scene, upload)).endObject().str();
    }

    [[nodiscard]] AdminRequest request() const {
        AdminRequest made{method, forOneRoom ? pathOfRoom() + suffix : suffix};
        if (!item.empty()) made.path += "/" + pathPart(item);
        for (const auto& [name, value] : parameters) {
            if (!value.empty()) made.query.emplace(name, value);
        }
        if (purge) made.query.emplace("purge", "true");
        if (!upload.empty()) {
            const std::string path = upload == "-" ? "/dev/stdin" : upload;
            made.body =
                suffix.empty()
                    ? loadUpload(path, maxUploadBytes, pixelsPerMetre)
                    : std::string(protocol::asText(protocol::readFile(path, maxUploadBytes)));
        }
        if (suffix == "/rules") {
            protocol::RulesFile file = loadRules(rules);
            made.query.emplace("name", file.name);
            made.body = std::move(file.text);
        } else if (!game.empty() || !rules.empty()) {
            made.body = envelopeOf(made.body);
        }
        return made;
    }

    [[nodiscard]] Exit run() const {
        const std::string body = client.call(request());
        if (!download.empty()) {
            protocol::writeFile(download, Bytes(body.begin(), body.end()));
            protocol::JsonWriter done;
            done.beginObject().member("file", download).member("bytes", std::uint64_t{body.size()});
            printLine(json ? done.endObject().str() : "wrote " + download);
            return Exit::success;
        }
        const bool refused = hasRefusal(body);
        printLine(json ? body.substr(0, body.find_last_not_of('\n') + 1) : describeResponse(body));
        return refused ? Exit::refuted : Exit::success;
    }
};

using AddOptions = std::function<void(Subcommand&, Verb&)>;

void addVerb(Subcommand& room, const std::string& name, const std::string& summary,
             const std::string& method, const std::string& suffix, const AddOptions& more = {}) {
    auto verb = std::make_shared<Verb>(
        Verb{method, suffix,
             !std::set<std::string>{"list", "drain", "events", "closed"}.contains(name)});
    Subcommand command = room.subcommand(name, summary);
    if (verb->forOneRoom) command.option("room", verb->room, "The room's name").required();
    if (more) more(command, *verb);
    verb->client.addTo(command);
    command.jsonFlag(verb->json);
    command.action([verb] { return verb->run(); });
}

void addCreateOptions(Subcommand& command, Verb& verb) {
    command.option("file", verb.upload,
                   "A scene, a snapshot or a journal in one file [an empty world]");
    addScaleOption(command, verb.pixelsPerMetre);
    command.option("--game", verb.game, "The game's own settings, as JSON").valueName("FILE");
    command.option("--rules", verb.rules, "Its Lua rules [the server's]").valueName("FILE");
    verb.addParameter(command, "--pacing", "pacing", "NAME", "real_time, lockstep or stepped");
    verb.addParameter(command, "--input-timeout-ms", "input_timeout_millis", "N",
                      "In lockstep, the longest that a tick waits");
    verb.addParameter(command, "--durability", "durability", "NAME", "standard or strict");
    verb.addParameter(command, "--keyframe-ticks", "keyframe_ticks", "N",
                      "Ticks between keyframes");
    verb.addParameter(command, "--retain-ticks", "retain_ticks", "N", "Drop older ticks");
    verb.addParameter(command, "--retain-bytes", "retain_bytes", "N", "Bound the journal's size");
}

void addOutput(Subcommand& command, Verb& verb) {
    command.option("file", verb.download, "Where to write it").required();
}

void addClosedOption(Subcommand& command, Verb& verb) {
    command.option("--closed", verb.closedId, "Of a closed room: its id, or latest")
        .valueName("ID");
}

void addPlayer(Subcommand& command, Verb& verb) {
    command.option("player", verb.parameters["player"], "The player's name").required();
}

void addKickOptions(Subcommand& command, Verb& verb) {
    addPlayer(command, verb);
    verb.addParameter(command, "--reason", "reason", "TEXT", "What the player is told");
}

/// What a backend does during a match, and after it.
void addMatchVerbs(Subcommand& room) {
    addVerb(room, "kick", "Disconnect a player, and refuse their ticket", "POST", "/kick",
            addKickOptions);
    addVerb(room, "ban", "Kick a player, and refuse all their tickets", "POST", "/ban",
            addKickOptions);
    addVerb(room, "unban", "Let a banned or kicked player back", "DELETE", "/ban", addPlayer);
    addVerb(room, "events", "Show which rooms were created, finished, closed and more", "GET",
            "/events", [](Subcommand& command, Verb& verb) {
                verb.addParameter(command, "--after", "after", "CURSOR",
                                  "From an earlier answer, or now [the oldest event]");
                verb.addParameter(command, "--wait-ms", "wait_millis", "N",
                                  "How long to wait for an event [0]");
            });
    addVerb(room, "closed", "List the closed rooms that are kept", "GET", "/closed",
            [](Subcommand& command, Verb& verb) {
                command.option("room", verb.parameters["room"], "Only those of this name");
            });
    addVerb(room, "result", "Show how a closed room ended", "GET", "",
            [](Subcommand& command, Verb& verb) {
                verb.closedId = "latest";
                addClosedOption(command, verb);
            });
    addVerb(room, "desyncs", "List a room's desync bundles", "GET", "/desyncs", addClosedOption);
    addVerb(room, "desync", "Download a desync bundle", "GET", "/desyncs",
            [](Subcommand& command, Verb& verb) {
                command.option("bundle", verb.item, "Its name, as listed").required();
                addOutput(command, verb);
                addClosedOption(command, verb);
            });
}

}  // namespace

void addRoom(Subcommand& pawl) {
    Subcommand room = pawl.subcommand("room", "Manage a server's rooms through its admin API");
    addVerb(room, "list", "List the rooms", "GET", "/rooms");
    addVerb(room, "create", "Create a room from a scene, a snapshot or a journal", "PUT", "",
            addCreateOptions);
    addVerb(room, "inspect", "Show a room and its players; --json adds its state", "GET", "");
    addVerb(room, "pause", "Stop a room's clock", "POST", "/pause");
    addVerb(room, "resume", "Start a room's clock again", "POST", "/resume");
    addVerb(room, "rules", "Replace a room's Lua rules, and go on if they had failed", "PUT",
            "/rules", [](Subcommand& command, Verb& verb) {
                command.option("file", verb.rules, "The Lua file").required();
            });
    addVerb(room, "step", "Step a paused or stepped room", "POST", "/step",
            [](Subcommand& command, Verb& verb) {
                verb.addParameter(command, "--ticks", "ticks", "N", "How many [1]");
                command.option("file", verb.upload, "Commands to run first; - for standard input");
            });
    addVerb(room, "command", "Run commands as the host, a JSON object a line", "POST", "/commands",
            [](Subcommand& command, Verb& verb) {
                verb.upload = "-";
                command.option("file", verb.upload, "The commands; - for standard input");
            });
    addVerb(room, "snapshot", "Download a snapshot", "GET", "/snapshot", addOutput);
    addVerb(room, "journal", "Download the journal as one file", "GET", "/journal",
            [](Subcommand& command, Verb& verb) {
                addOutput(command, verb);
                verb.addParameter(command, "--from", "from", "TICK", "The first tick needed");
                verb.addParameter(command, "--to", "to", "TICK", "The last tick");
                addClosedOption(command, verb);
            });
    addVerb(room, "blueprint", "Download a body's assembly, as JSON for place_blueprint", "GET",
            "/blueprint", [](Subcommand& command, Verb& verb) {
                command.option("body", verb.parameters["body"], "Any body of it").required();
                addOutput(command, verb);
            });
    addMatchVerbs(room);
    addRoomMove(room);
    addVerb(room, "drain", "Make the server take no new room", "POST", "/drain");
    addVerb(room, "close", "Close a room, and move its journal to .closed", "DELETE", "",
            [](Subcommand& command, Verb& verb) {
                command.flag("--purge", verb.purge, "Delete its journal instead");
            });
    room.footer(
        "Examples:\n"
        "  pawl room create arena examples/scenes/playground.json --pacing stepped\n"
        "  pawl room step arena --ticks 60\n"
        "  pawl room snapshot arena arena.snapshot");
}

}  // namespace pawl::cli
