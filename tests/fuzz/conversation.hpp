// The input of the frames target: all that one side of some connections sends.
#pragma once

#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/wire.hpp"

namespace pawl::fuzz {

struct Turn {
    /// Which of a room's connections speaks. One that has closed connects again.
    std::uint8_t peer = 0;
    /// As on the wire, so usually one frame with its size.
    Bytes bytes{};
    /// What follows the bytes.
    bool hangUp = false;
    std::uint32_t waitMillis = 0;

    static constexpr auto fields() {
        return fieldList(field(0, "peer", &Turn::peer, Range{0, 3}),
                         field(1, "bytes", &Turn::bytes), field(2, "hang_up", &Turn::hangUp),
                         field(3, "wait_millis", &Turn::waitMillis, Range{0, 2000}));
    }
};

struct Conversation {
    /// The turns are a server's. Otherwise they are those of a room's clients.
    bool withClient = false;
    /// Of the room.
    wire::Pacing pacing = wire::Pacing::realTime;
    /// Of the client.
    wire::Feed feed = wire::Feed::replica;
    bool predicts = false;
    std::vector<Turn> turns{};
    /// The room has `seedRules`.
    bool ruled = false;

    static constexpr auto fields() {
        using S = Conversation;
        return fieldList(field(0, "with_client", &S::withClient), field(1, "pacing", &S::pacing),
                         field(2, "feed", &S::feed), field(3, "predicts", &S::predicts),
                         field(4, "turns", &S::turns), field(5, "ruled", &S::ruled));
    }
};

/// The format fixtures' scene, at ten ticks a second so that timeouts take few ticks.
protocol::Scene conversationScene();

std::vector<Conversation> conversationsWithARoom();
void talkToRoom(const Conversation& conversation);

std::vector<Conversation> conversationsWithAClient();
void talkToClient(const Conversation& conversation);

}  // namespace pawl::fuzz
