// Whatever a server sends, a client throws nothing, speaks the protocol, records a journal that
// reads, and answers each command once.
#include "fuzz/conversation.hpp"
#include "fuzz/support/target.hpp"
#include "fuzz/support/worlds.hpp"
#include "pawl/client/core.hpp"
#include "unit/server/rig.hpp"

namespace pawl::fuzz {
namespace {

using namespace protocol;
using server::test::Peer;
using server::test::Rig;

client::Options optionsFor(const Conversation& conversation) {
    client::Options options{.feed = conversation.feed, .player = "ann", .session = "session"};
    if (conversation.predicts && conversation.feed == wire::Feed::replica) {
        options.prediction = {.rollbackTicks = 2, .maxTicks = 4};
    }
    return options;
}

/// Takes the place of the socket and of the game.
class Game {
public:
    explicit Game(const Conversation& conversation)
        : core_(optionsFor(conversation), conversation.feed == wire::Feed::replica) {
        exchange({});
    }

    void take(const Turn& turn) {
        if (core_.status().phase == client::Phase::closed) return;
        if (core_.status().role != Role::spectator && submitted_ < 4 && turn.waitMillis > 0) {
            submitted_ += unlessRefused([&] { return core_.submit({BodyDef{}}); }) ? 1 : 0;
        }
        exchange({.opened = std::exchange(dialled_, false), .received = turn.bytes});
        if (turn.hangUp) exchange({.closed = "the server hung up"});
        now_ += client::Micros{turn.waitMillis} * 1000;
        exchange({});
        static_cast<void>(core_.poses());
    }

    void finish() {
        if (const World* world = core_.predicted()) requireReadable(*world);
        core_.close();
        exchange({});
        require(answered_ == submitted_, "each command is answered once");
        if (journal_.empty()) return;
        JournalReader reader(std::move(journal_), "recorded");
        while (reader.next()) {
        }
        require(!reader.tornTail(), "the recorded journal is whole");
    }

private:
    void exchange(const client::Input& input) {
        const client::Output output = core_.exchange(input, now_);
        dialled_ = dialled_ || output.open;
        journal_.insert(journal_.end(), output.journal.begin(), output.journal.end());
        FrameReader sent(wire::maxClientFrameBytes);
        sent.feed(output.send);
        while (const auto frame = sent.next()) wire::decodeClientMessage(*frame);
        require(sent.bufferedBytes() == 0, "a client sends whole frames");
        for (const client::Notice& notice : output.notices) {
            const auto* reply = std::get_if<client::Reply>(&notice);
            if (reply == nullptr || reply->revised) continue;
            require(reply->command == ++answered_, "replies come in order");
        }
    }

    client::Core core_;
    client::Micros now_ = 0;
    bool dialled_ = false;
    Bytes journal_;
    client::CommandNumber submitted_ = 0;
    client::CommandNumber answered_ = 0;
};

void addHeard(Conversation& conversation, const Peer& peer) {
    for (const wire::ServerMessage& message : peer.heard) {
        const bool ticks = std::holds_alternative<wire::TickUpdate>(message) ||
                           std::holds_alternative<wire::PackedUpdate>(message) ||
                           std::holds_alternative<wire::Poses>(message);
        conversation.turns.push_back(
            {0, wire::encodeServerFrame(message), false, ticks ? 100U : 0});
    }
}

/// What a real room says to a player who builds, desyncs, is cut off and returns.
Conversation overhear(Conversation conversation, bool packed = true) {
    conversation.withClient = true;
    Rig rig({.settings = {.pacing = conversation.pacing, .keyframeTicks = 4},
             .rulesFile = conversation.ruled ? seedRules() : RulesFile{}},
            makeWorld(conversationScene()));
    wire::Hello hello{.feed = conversation.feed, .role = Role::player, .player = "ann"};
    hello.view = {.packed = packed, .jointLoads = true};
    hello.wantsRules = conversation.ruled;
    Peer& peer = rig.connect(hello);
    rig.tick(2);
    rig.say(peer, wire::Submit{1, 0, {BodyDef{}, PostGameMessage{1, {2}}, SetInput{.presses = 1}}});
    rig.say(peer, wire::Ping{100'000});
    rig.room().submit(
        {{DestroyBody{"drive"}, SetValue{"score", {1}}}}, 0, [](auto&&...) {}, rig.now);
    rig.tick(2);
    rig.say(peer, wire::HashReport{rig.world().tick(), 1});
    rig.say(peer, wire::SnapshotChunk{});
    rig.tick();
    addHeard(conversation, peer);
    conversation.turns.push_back({.hangUp = true, .waitMillis = 1000});
    rig.hangUp(peer);

    hello.resume = {rig.world().tick(), rig.world().hash()};
    Peer& again = rig.connect(hello);
    again.world = std::move(peer.world);
    rig.tick(2);
    rig.room().shutDown(wire::CloseReason::unavailable, rig.now);
    rig.settle();
    addHeard(conversation, again);
    return conversation;
}

/// What a room packs for a replica that aims for long enough to be sent changes.
Conversation overhearPacked() {
    Conversation conversation{.withClient = true};
    Rig rig({}, makeWorld(conversationScene()));
    const Peer& peer =
        rig.connect({.feed = conversation.feed, .role = Role::player, .packedUpdates = true});
    for (std::uint32_t sequence = 1; sequence <= RecentInputs::reachTicks + 4; ++sequence) {
        const SetInput input{.presses = sequence % 3 / 2, .aim = Point{sequence / 8.0, 1}};
        rig.say(peer, wire::Submit{sequence, 0, {SetControl{0, 1}, input}});
        if (sequence % 8 == 0) {
            rig.room().submit({{BodyDef{.shapes = {{.radius = 1}}}}}, 0, [](auto&&...) {}, rig.now);
        }
        rig.tick();
    }
    addHeard(conversation, peer);
    return conversation;
}

}  // namespace

std::vector<Conversation> conversationsWithAClient() {
    return {overhear({}),
            overhearPacked(),
            overhear({.predicts = true}),
            overhear({.predicts = true, .ruled = true}),
            overhear({.pacing = wire::Pacing::lockstep, .predicts = true}),
            overhear({.feed = wire::Feed::viewer}),
            overhear({.feed = wire::Feed::viewer}, false)};
}

void talkToClient(const Conversation& conversation) {
    Game game(conversation);
    for (const Turn& turn : conversation.turns) game.take(turn);
    game.finish();
}

}  // namespace pawl::fuzz
