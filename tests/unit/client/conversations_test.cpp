// The client against the conversations that the web client must hold too. tests/conversations has
// them, and its README gives their format.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>

#include "pawl/client/core.hpp"
#include "pawl/protocol/codec.hpp"
#include "support/paths.hpp"
#include "support/schema_check.hpp"

namespace pawl::client {
namespace {

using Json = nlohmann::json;

Bytes tableOf(const std::string& root, const std::string& member, const Json& fields) {
    const Json message{{"value_type", member}, {"value", fields}};
    return protocol::buildWithFlatBuffers("wire.fbs", root, message.dump());
}

template <class Message>
Message argument(const std::string& table, const Json& fields) {
    return std::get<Message>(wire::decodeClientMessage(tableOf("ClientMessage", table, fields)));
}

void appendFrame(Bytes& stream, const Bytes& table) {
    for (std::size_t i = 0; i < protocol::framePrefixBytes; ++i) {
        stream.push_back(static_cast<std::uint8_t>(table.size() >> (8 * i)));
    }
    stream.insert(stream.end(), table.begin(), table.end());
}

void appendHex(Bytes& stream, const std::string& digits) {
    for (std::size_t i = 0; i < digits.size(); i += 2) {
        stream.push_back(static_cast<std::uint8_t>(std::stoi(digits.substr(i, 2), nullptr, 16)));
    }
}

std::string spell(Id id) {
    return std::to_string(id.player) + ":" + std::to_string(id.counter);
}

struct Report {
    static Json of(const char* kind, const Json& fields) { return {{kind, fields}}; }

    Json operator()(const Connected& each) const {
        return of("connected", {{"player", each.player}, {"resumed", each.resumed}});
    }
    Json operator()(const Disconnected& each) const {
        return of("disconnected", {{"reason", each.reason ? Json(nameOf(*each.reason)) : Json()},
                                   {"code", nameOf(each.code)},
                                   {"message", each.message},
                                   {"retrying", each.retrying},
                                   {"address", each.address},
                                   {"result", each.result}});
    }
    Json operator()(const Loaded& each) const { return of("loaded", {{"tick", each.tick}}); }
    Json operator()(const Reply& each) const {
        return of("reply", {{"command", each.command},
                            {"tick", each.tick},
                            {"code", nameOf(each.outcome.code)},
                            {"message", each.outcome.message},
                            {"revised", each.revised}});
    }
    Json operator()(const EventNotice& each) const {
        return of("event", {{"tick", each.tick}, {"type", nameOf(each.event.type)}});
    }
    Json operator()(const MessageNotice& each) const {
        return of("message", {{"tick", each.tick},
                              {"player", each.message.player},
                              {"channel", each.message.channel}});
    }
    Json operator()(const ChangeNotice& each) const {
        return of("change", {{"tick", each.tick},
                             {"type", nameOf(each.change.type)},
                             {"id", spell(each.change.id)},
                             {"removed", each.change.removed},
                             {"name", each.change.name}});
    }
    Json operator()(const wire::Desync& each) const { return of("desync", {{"tick", each.tick}}); }
};

Json describe(const Status& status) {
    return {{"phase", nameOf(status.phase)},
            {"player", status.player},
            {"role", nameOf(status.role)},
            {"tick_rate", status.tickRate},
            {"pacing", nameOf(status.pacing)},
            {"room_state", nameOf(status.roomState)},
            {"room_message", status.roomMessage},
            {"tick", status.tick},
            {"room_tick", status.roomTick},
            {"durable_tick", status.durableTick},
            {"round_trip_millis", status.roundTripMicros / 1000},
            {"queued_commands", status.queuedCommands}};
}

Json describe(const Scenery& scenery) {
    Json seen{{"poses_tick", scenery.posesTick}};
    for (const char* list : {"bodies", "joints", "players", "values", "poses"}) {
        seen[list] = Json::array();
    }
    for (const auto& each : scenery.bodies) seen["bodies"].push_back(spell(each.first));
    for (const auto& each : scenery.joints) seen["joints"].push_back(spell(each.first));
    for (const auto& each : scenery.players) seen["players"].push_back(each.first);
    for (const auto& each : scenery.values) seen["values"].push_back(each.first);
    for (const Pose& pose : scenery.poses) {
        const Point at = pose.position;
        seen["poses"].push_back({{"id", spell(pose.id)}, {"x", at.x}, {"y", at.y}});
    }
    return seen;
}

/// `seen`, without the fields that `wanted` leaves out.
Json narrowed(const Json& seen, const Json& wanted) {
    if (seen.type() != wanted.type() || !seen.is_structured()) return seen;
    Json kept = seen.is_array() ? seen : Json::object();
    if (seen.is_array()) {
        for (std::size_t i = 0; i < std::min(seen.size(), wanted.size()); ++i) {
            kept[i] = narrowed(seen[i], wanted[i]);
        }
        return kept;
    }
    for (const auto& [key, value] : wanted.items()) {
        if (!seen.contains(key)) return seen;
        kept[key] = narrowed(seen[key], value);
    }
    return kept;
}

Options optionsOf(const Json& given) {
    Options options;
    options.feed = given.value("feed", "none") == "viewer" ? wire::Feed::viewer : wire::Feed::none;
    options.room = given.value("room", options.room);
    options.ticket = given.value("ticket", options.ticket);
    options.player = given.value("player", options.player);
    options.team = given.value("team", options.team);
    options.finishInputOnPoll = given.value("auto_finish_input", options.finishInputOnPoll);
    options.reconnectForMicros =
        1000 * given.value("reconnect_for_millis", options.reconnectForMicros / 1000);
    return options;
}

class Conversation {
public:
    explicit Conversation(const Json& options)
        : core_(optionsOf(options)), hearsPings_(options.value("pings", false)) {}

    /// Returns all that came of the step.
    Json play(const Json& step) {
        for (const char* list : {"sends", "link", "reports", "throws", "returns"}) {
            seen_[list] = Json::array();
        }
        now_ += 1000 * step.value("wait", Micros{0});
        for (const Json& each : step.value("user", Json::array())) {
            try {
                call(each.begin().key(), each.front());
            } catch (const Error& error) {
                seen_["throws"].push_back(nameOf(error.code()));
            }
        }
        note(exchange(step.value("server", Json::array())));
        seen_["status"] = describe(core_.status());
        seen_["scenery"] = describe(core_.scenery());
        return seen_;
    }

private:
    void call(const std::string& name, const Json& fields) {
        if (name == "submit") {
            const auto submit = argument<wire::Submit>("Submit", fields);
            const auto tick = fields.contains("tick") ? Optional<Tick>(submit.tick) : std::nullopt;
            seen_["returns"].push_back(core_.submit(submit.operations, tick).command);
        } else if (name == "new_id") {
            seen_["returns"].push_back(spell(core_.newId()));
        } else if (name == "set_control") {
            core_.setControl(fields.at("channel"), fields.at("value"));
        } else if (name == "set_button") {
            core_.setButton(fields.at("button"), fields.at("down"));
        } else if (name == "set_aim") {
            core_.setAim({fields.at("x"), fields.at("y")});
        } else if (name == "set_input_data") {
            core_.setInputData(fields.at("data").get<Bytes>());
        } else if (name == "finish_input") {
            core_.finishInput(fields.at("tick"));
        } else if (name == "set_view") {
            core_.setView(argument<wire::View>("View", fields));
        } else if (name == "set_ticket") {
            core_.setTicket(fields.at("ticket"));
        } else {
            ASSERT_EQ(name, "close");
            core_.close();
        }
    }

    Output exchange(const Json& fromServer) {
        Input input;
        Bytes received;
        for (const Json& each : fromServer) {
            const std::string kind = each.begin().key();
            if (kind == "accept") {
                input.opened = true;
            } else if (kind == "hang_up") {
                input.closed = each.front().get<std::string>();
            } else if (kind == "bytes") {
                appendHex(received, each.front());
            } else {
                appendFrame(received, tableOf("ServerMessage", kind, each.front()));
            }
        }
        input.received = received;
        return core_.exchange(input, now_);
    }

    void note(const Output& out) {
        protocol::FrameReader frames(wire::maxClientFrameBytes);
        frames.feed(out.send);
        while (const auto frame = frames.next()) {
            const Json message =
                Json::parse(protocol::printWithFlatBuffers("wire.fbs", "ClientMessage", *frame));
            const std::string kind = message.at("value_type");
            if (kind == "Ping" && !hearsPings_) continue;
            seen_["sends"].push_back({{kind, message.at("value")}});
        }
        if (out.close) seen_["link"].push_back("close");
        if (!out.address.empty()) seen_["link"].push_back(out.address);
        if (out.open) seen_["link"].push_back("open");
        for (const Notice& notice : out.notices) {
            seen_["reports"].push_back(std::visit(Report{}, notice));
        }
    }

    Core core_;
    bool hearsPings_;
    Micros now_ = 0;
    Json seen_;
};

void hold(const Json& script) {
    SCOPED_TRACE(script.at("name").get<std::string>());
    Conversation conversation(script.value("options", Json::object()));
    int number = 0;
    for (const Json& step : script.at("steps")) {
        ++number;
        Json wanted = step;
        for (const char* cause : {"wait", "user", "server"}) wanted.erase(cause);
        for (const char* list : {"sends", "link", "reports", "throws"}) {
            wanted.emplace(list, Json::array());
        }
        const Json seen = narrowed(conversation.play(step), wanted);
        ASSERT_TRUE(seen == wanted)
            << "step " << number << "\n  wanted " << wanted.dump() << "\n  saw    " << seen.dump();
    }
}

TEST(Conversations, GoAsRecorded) {
    int held = 0;
    const std::string folder = test::sourcePath("tests/conversations");
    for (const auto& file : std::filesystem::directory_iterator(folder)) {
        if (file.path().extension() != ".json") continue;
        for (const Json& script : Json::parse(std::ifstream(file.path()))) {
            hold(script);
            ++held;
        }
    }
    EXPECT_GT(held, 0);
}

}  // namespace
}  // namespace pawl::client
