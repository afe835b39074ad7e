// pawl.wasm: the SDK's Core behind one function. An instance of the module is one client.
#include <set>

#include "calls.hpp"
#include "imported_rules.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::engine {
namespace {

constexpr Tick corruptAfterTicks = 5;

template <class Listed, class Item>
std::vector<Listed> listed(const std::vector<Item>& items) {
    std::vector<Listed> all;
    all.reserve(items.size());
    for (const Item& item : items) all.push_back({item});
    return all;
}

struct ListNotice {
    Notice operator()(const client::Connected& each) const { return Connected{each}; }
    Notice operator()(const client::Disconnected& each) const { return Disconnected{each}; }
    Notice operator()(const client::Loaded& each) const { return Loaded{each}; }
    Notice operator()(const client::Reply& each) const { return CommandReply{each}; }
    Notice operator()(const client::EventNotice& each) const { return EventNotice{each}; }
    Notice operator()(const client::MessageNotice& each) const { return MessageNotice{each}; }
    Notice operator()(const client::ChangeNotice& each) const {
        return ChangeNotice{each.change, each.tick};
    }
    Notice operator()(const wire::Desync& each) const { return each; }
};

wire::Definitions describeChanges(const World& world, const std::vector<client::Notice>& notices) {
    std::set<std::pair<EntityType, Id>> changed;
    for (const client::Notice& notice : notices) {
        if (const auto* each = std::get_if<client::ChangeNotice>(&notice)) {
            changed.emplace(each->change.type, each->change.id);
        }
        if (!std::holds_alternative<client::Loaded>(notice)) continue;
        for (const EntityType type :
             {EntityType::body, EntityType::joint, EntityType::part, EntityType::link}) {
            for (const Id id : world.list(type)) changed.emplace(type, id);
        }
    }
    wire::Definitions definitions{world.tick()};
    for (const auto& [type, id] : changed) {
        if (!world.find(type, id)) continue;
        if (type == EntityType::body) definitions.bodies.push_back(world.bodyDefWithoutTiles(id));
        if (type == EntityType::joint) definitions.joints.push_back(world.jointDef(id));
        if (type == EntityType::part) definitions.parts.push_back(world.partDef(id));
        if (type == EntityType::link) definitions.links.push_back(world.linkDef(id));
    }
    return definitions;
}

/// Gives the page each map's tiles once, and after that only the edits.
class TileFeed {
public:
    void hear(const TickResult& result) {
        edits_.insert(edits_.end(), result.tileEdits.begin(), result.tileEdits.end());
    }

    void addTo(wire::Definitions& definitions, const World& world,
               const std::vector<client::Notice>& notices) {
        for (const client::Notice& notice : notices) {
            if (std::holds_alternative<client::Loaded>(notice)) sent_.clear();
        }
        std::erase_if(sent_, [&](Id body) { return !world.find(EntityType::body, body); });
        for (const SetTiles& edit : std::exchange(edits_, {})) {
            if (sent_.contains(edit.body.id)) definitions.tileEdits.push_back(edit);
        }
        for (const BodyDef& body : definitions.bodies) {
            if (!body.tileMap || !sent_.insert(body.id).second) continue;
            const TileMapDef map = world.bodyDef(body.id).tileMap.value_or(TileMapDef{});
            for (wire::TileRuns& part : wire::packTiles(body.id, map.tiles))
                definitions.tileRuns.push_back(std::move(part));
        }
    }

private:
    std::vector<SetTiles> edits_;
    std::set<Id> sent_;
};

wire::Definitions describeGame(const World& world) {
    wire::Definitions game;
    for (const pawl::PlayerState& player : world.players()) {
        if (!player.present || player.id == hostPlayer) continue;
        game.players.push_back({player.id, player.name, player.team, player.role});
    }
    for (const std::string& key : world.keys()) game.values.push_back({key, world.value(key)});
    return game;
}

std::vector<PlayerState> describePlayers(const World& world) {
    std::vector<PlayerState> players;
    for (const pawl::PlayerState& player : world.players()) {
        players.push_back({player, {player.controls.begin(), player.controls.end()}});
    }
    return players;
}

Slide slideIn(const World& world, const Query& query) {
    const pawl::Slide slide = world.slideShape(query.shape, query.position, query.angle,
                                               query.translation, query.filter, query.sliding);
    return {slide.position, slide.velocity, listed<SlideTouch>(slide.touches), slide.passes,
            slide.stuck};
}

Result look(const World& world, const Query& query) {
    switch (query.topic) {
        case Topic::checkpoint:
            return {.checkpoint = {world.tick(), world.hash()}};
        case Topic::settings:
            return {.settings = world.settings(), .buildRules = world.buildRules()};
        case Topic::game:
            return {.game = describeGame(world)};
        case Topic::body:
            return {.bodies = {BodyState{world.body(query.subject)}}};
        case Topic::bodies:
            return {.bodies = listed<BodyState>(world.bodies())};
        case Topic::joint:
            return {.joints = {JointState{world.joint(query.subject)}}};
        case Topic::joints: {
            Result result;
            for (const Id id : world.list(EntityType::joint)) {
                result.joints.push_back({world.joint(id)});
            }
            return result;
        }
        case Topic::beltPath:
            return {.arcs = listed<BeltArc>(world.beltPath(query.subject))};
        case Topic::blueprint:
            return {.blueprint = world.blueprint(query.subject)};
        case Topic::castRay:
            return {.hits = listed<CastHit>(
                        world.castRay(query.position, query.translation, query.filter))};
        case Topic::castShape:
            return {.hits =
                        listed<CastHit>(world.castShape(query.shape, query.position, query.angle,
                                                        query.translation, query.filter))};
        case Topic::slideShape:
            return {.slide = slideIn(world, query)};
        case Topic::overlapPoint:
            return {.shapes = listed<ShapeRef>(world.overlapPoint(query.position, query.filter))};
        case Topic::overlapShape:
            return {.shapes = listed<ShapeRef>(world.overlapShape(query.shape, query.position,
                                                                  query.angle, query.filter))};
        case Topic::players:
            return {.players = describePlayers(world)};
        case Topic::gameData:
            return {.tag = world.tag(query.id), .data = world.data(query.id)};
        case Topic::contactsOf:
            return {.contacts = listed<BodyContact>(world.contactsOf(query.subject))};
        case Topic::character:
            if (const auto character = world.character(query.subject))
                return {.characters = {{*character}}};
            return {};
        case Topic::jointsOf:
            return {.ids = world.jointsOf(query.subject)};
        case Topic::bodiesTagged:
            return {.ids = world.bodiesTagged(query.tag)};
        case Topic::value:
            return {.value = world.value(query.key)};
        case Topic::bodyDef:
            return {.game = {.bodies = {world.bodyDef(query.subject)}}};
        case Topic::jointDef:
            return {.game = {.joints = {world.jointDef(query.subject)}}};
        case Topic::tileMap:
            return {.tileMap = world.tileMap(query.subject)};
        case Topic::tileAt:
            return {.tile = query.cell ? world.tileAt(query.subject, query.cell->x, query.cell->y)
                                       : world.tileAt(query.subject, query.position)};
        case Topic::tileKind:
            return {.tileKind = world.tileKind(query.subject, query.tile)};
    }
    return {};
}

/// A tick runs many times, and the predictor is in the middle of the queued commands.
bool suitsRules(const Call& call) {
    const auto* act = std::get_if<Act>(&call);
    return std::holds_alternative<Play>(call) || std::holds_alternative<Query>(call) ||
           (act != nullptr && act->action == Action::close);
}

class Bridge {
public:
    Answer answer(Call& call) {
        if (rules_->areRunning() && !suitsRules(call)) {
            throw Error(ErrorCode::misuse, "beforeStep must act through its game, not its client");
        }
        return std::visit(*this, call);
    }

    Answer operator()(Play& play) { return rules_->answer(play); }

    Answer operator()(const Start& start) {
        const wire::Hello& hello = start.hello;
        client::Options options{.room = hello.room,
                                .ticket = hello.ticket,
                                .role = hello.role,
                                .player = hello.player,
                                .team = hello.team,
                                .session = hello.session,
                                .finishInputOnPoll = start.finishInputOnPoll,
                                .reconnectForMicros = start.reconnectForMicros,
                                .connectTimeoutMicros = start.connectTimeoutMicros,
                                .lane = hello.lane};
        client::PredictionOptions prediction = start.prediction;
        if (start.hasRules) prediction.rules = rules_;
        if (start.predicts) options.prediction = prediction;
        options.batchIdleTicks = hello.batchIdleTicks;
        options.onTick = [this](const World& world, const TickResult& result) {
            tiles_.hear(result);
            verified_.push_back({world.tick(), world.hash()});
        };
        if (!start.corrupt.empty()) {
            options.tamper = [body = start.corrupt, steps = Tick{0}](World& world) mutable {
                if (++steps != corruptAfterTicks) return;
                StateImage image = world.labelledImage();
                protocol::flipBit(image, body, "velocity.x");
                world = World(image);
            };
        }
        core_ = std::make_unique<client::Core>(std::move(options));
        return Result{};
    }

    Answer operator()(Exchange& exchange) {
        client::Input input{exchange.opened, exchange.received};
        if (!exchange.closed.empty()) input.closed = exchange.closed;
        std::vector<Bytes> datagrams;
        datagrams.reserve(exchange.datagrams.size());
        for (Datagram& each : exchange.datagrams) datagrams.push_back(std::move(each.bytes));
        input.datagrams = datagrams;
        input.laneUp = exchange.laneUp;
        client::Output out = core_->exchange(input, exchange.nowMicros);
        Exchanged answer{.send = std::move(out.send),
                         .close = out.close,
                         .address = out.address,
                         .open = out.open,
                         .busy = out.busy,
                         .verified = std::exchange(verified_, {}),
                         .status = {core_->status()},
                         .datagrams = listed<Datagram>(out.datagrams),
                         .laneOffer = out.laneOffer};
        for (const client::Notice& notice : out.notices) {
            answer.notices.push_back(std::visit(ListNotice{}, notice));
        }
        if (const World* world = core_->confirmed()) {
            answer.hasWorld = true;
            answer.hash = world->hash();
            answer.definitions = describeChanges(*world, out.notices);
            tiles_.addTo(answer.definitions, *world, out.notices);
        }
        return answer;
    }

    Answer operator()(Send& send) {
        return Result{.command = core_->submit(std::move(send.operations), send.tick).command};
    }

    Answer operator()(const SetControl& control) {
        core_->setControl(control.channel, control.value);
        return Result{};
    }

    Answer operator()(const SetButton& change) {
        core_->setButton(change.button, change.down);
        return Result{};
    }

    Answer operator()(const SetInput& input) {
        if (input.aim) core_->setAim(*input.aim);
        if (input.data) core_->setInputData(*input.data);
        return Result{};
    }

    Answer operator()(const wire::InputDone& done) {
        core_->finishInput(done.tick);
        return Result{};
    }

    Answer operator()(const SetTicket& renewal) {
        core_->setTicket(renewal.ticket);
        return Result{};
    }

    Answer operator()(const Act& act) {
        if (act.action == Action::newId) return Result{.id = core_->newId()};
        Result result;
        if (act.action == Action::close) {
            core_->close();
        } else {
            for (const Pose& pose : core_->poses()) {
                result.poses.push_back({pose.id, pose.position, pose.angle, pose.awake});
            }
        }
        return result;
    }

    Answer operator()(const Query& query) {
        const World* world = query.predicted ? core_->predicted() : core_->confirmed();
        if (world == nullptr) throw Error(ErrorCode::notFound, "the replica has no world just now");
        return look(*world, query);
    }

private:
    std::shared_ptr<ImportedRules> rules_ = std::make_shared<ImportedRules>();
    std::unique_ptr<client::Core> core_;
    std::vector<wire::Checkpoint> verified_;
    TileFeed tiles_;
};

Bytes& frame() {
    static Bytes bytes;
    return bytes;
}

Answer answerCall() {
    static Bridge bridge;
    try {
        const auto bytes = protocol::ByteView(frame()).subspan(protocol::framePrefixBytes);
        // The Core checks sizes itself, and gives better messages.
        auto call = protocol::decode<Call>(bytes, {protocol::maxEncodedBytes, false});
        return bridge.answer(call);
    } catch (const Error& error) {
        return Failure{error.code(), error.what()};
    }
}

}  // namespace

/// Where to write the next Call, as a frame of this size with its prefix.
extern "C" std::uint8_t* pawlReserve(std::size_t bytes) {
    frame().resize(bytes);
    return frame().data();
}

/// Returns the Answer as a frame, which stands until the next `pawlReserve`. Rules make calls
/// within a call, whose own frame has been decoded by then.
extern "C" const std::uint8_t* pawlCall() {
    frame() = protocol::encodeFrame(answerCall());
    return frame().data();
}

}  // namespace pawl::engine
