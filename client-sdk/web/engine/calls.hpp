// The tables of engine.fbs. Most only give a field list to a struct of the engine or the SDK.
#pragma once

#include "pawl/client/core.hpp"

namespace pawl::engine {

struct BodyState : pawl::BodyState {
    static constexpr auto fields() {
        using S = BodyState;
        return fieldList(field(0, "id", &S::id), field(1, "position", &S::position),
                         field(2, "angle", &S::angle), field(3, "velocity", &S::velocity),
                         field(4, "spin", &S::spin), field(5, "awake", &S::awake),
                         field(6, "type", &S::type), field(7, "owner", &S::owner),
                         field(8, "mass", &S::mass), field(9, "inertia", &S::inertia),
                         field(10, "center_of_mass", &S::centerOfMass),
                         field(11, "submerged", &S::submerged));
    }
};

struct JointState : pawl::JointState {
    static constexpr auto fields() {
        using S = JointState;
        return fieldList(field(0, "id", &S::id), field(1, "force", &S::force),
                         field(2, "torque", &S::torque),
                         field(3, "linear_separation", &S::linearSeparation),
                         field(4, "angular_separation", &S::angularSeparation),
                         field(5, "impulse", &S::impulse));
    }
};

struct BeltArc : pawl::BeltArc {
    static constexpr auto fields() {
        using S = BeltArc;
        return fieldList(field(0, "part", &S::part), field(1, "center", &S::center),
                         field(2, "radius", &S::radius), field(3, "clockwise", &S::clockwise),
                         field(4, "arrive", &S::arrive), field(5, "depart", &S::depart));
    }
};

struct QueryFilter : pawl::QueryFilter {
    static constexpr auto fields() {
        using S = QueryFilter;
        return fieldList(field(0, "mask", &S::mask), field(1, "sensors", &S::sensors),
                         field(2, "ignore_body", &S::ignoreBody), field(3, "one_way", &S::oneWay));
    }
};

struct ShapeRef : pawl::ShapeRef {
    static constexpr auto fields() {
        using S = ShapeRef;
        return fieldList(field(0, "body", &S::body), field(1, "shape", &S::shape),
                         field(2, "cell", &S::cell));
    }
};

struct CastHit : pawl::CastHit {
    static constexpr auto fields() {
        using S = CastHit;
        return fieldList(field(0, "body", &S::body), field(1, "shape", &S::shape),
                         field(2, "fraction", &S::fraction), field(3, "point", &S::point),
                         field(4, "normal", &S::normal), field(5, "cell", &S::cell));
    }
};

struct SlideOptions : pawl::SlideOptions {
    static constexpr auto fields() {
        using S = SlideOptions;
        return fieldList(field(0, "velocity", &S::velocity), field(1, "skin", &S::skin),
                         field(2, "max_passes", &S::maxPasses));
    }
};

struct SlideTouch : pawl::SlideTouch {
    static constexpr auto fields() {
        using S = SlideTouch;
        return fieldList(field(0, "body", &S::body), field(1, "shape", &S::shape),
                         field(2, "point", &S::point), field(3, "normal", &S::normal),
                         field(4, "at_end", &S::atEnd));
    }
};

struct Slide {
    Point position{};
    Vec2 velocity{};
    std::vector<SlideTouch> touches{};
    std::uint32_t passes = 0;
    bool stuck = false;
    static constexpr auto fields() {
        using S = Slide;
        return fieldList(field(0, "position", &S::position), field(1, "velocity", &S::velocity),
                         field(2, "touches", &S::touches), field(3, "passes", &S::passes),
                         field(4, "stuck", &S::stuck));
    }
};

struct BodyContact : pawl::BodyContact {
    static constexpr auto fields() {
        using S = BodyContact;
        return fieldList(field(0, "other", &S::other), field(1, "shape", &S::shape),
                         field(2, "other_shape", &S::otherShape), field(3, "sensor", &S::sensor),
                         field(4, "normal", &S::normal), field(5, "point", &S::point),
                         field(6, "separation", &S::separation), field(7, "impulse", &S::impulse),
                         field(8, "cell", &S::cell));
    }
};

struct CharacterState : pawl::CharacterState {
    static constexpr auto fields() {
        using S = CharacterState;
        return fieldList(field(0, "grounded", &S::grounded), field(1, "seated", &S::seated),
                         field(2, "ground", &S::ground), field(3, "ground_shape", &S::groundShape),
                         field(4, "normal", &S::normal), field(5, "foot", &S::foot),
                         field(6, "ground_velocity", &S::groundVelocity),
                         field(7, "move", &S::move), field(8, "air_ticks", &S::airTicks));
    }
};

struct PlayerState : pawl::PlayerState {
    /// The codec takes a list, and not an array.
    std::vector<float> controlList{};
    static constexpr auto fields() {
        using S = PlayerState;
        return fieldList(field(0, "id", &S::id), field(1, "name", &S::name),
                         field(2, "team", &S::team), field(3, "role", &S::role),
                         field(4, "present", &S::present), field(5, "controls", &S::controlList),
                         field(6, "buttons", &S::buttons), field(7, "pressed", &S::pressed),
                         field(8, "aim", &S::aim), field(9, "input_data", &S::inputData));
    }
};

struct Prediction : client::PredictionOptions {
    static constexpr auto fields() {
        using S = Prediction;
        return fieldList(
            field(0, "rollback_ticks", &S::rollbackTicks),
            field(1, "min_input_delay_ticks", &S::minInputDelayTicks),
            field(2, "max_input_delay_ticks", &S::maxInputDelayTicks),
            field(3, "max_ticks", &S::maxTicks), field(4, "smoothing_ticks", &S::smoothingTicks),
            field(5, "snap_meters", &S::snapMeters), field(6, "room_rules", &S::roomRules));
    }
};

struct Start {
    wire::Hello hello{};
    bool predicts = false;
    Prediction prediction{};
    bool finishInputOnPoll = false;
    client::Micros reconnectForMicros = 0;
    client::Micros connectTimeoutMicros = 0;
    std::string corrupt{};
    bool hasRules = false;
    static constexpr auto fields() {
        using S = Start;
        return fieldList(field(0, "hello", &S::hello), field(1, "predicts", &S::predicts),
                         field(2, "prediction", &S::prediction),
                         field(3, "finish_input_on_poll", &S::finishInputOnPoll),
                         field(4, "reconnect_for_micros", &S::reconnectForMicros),
                         field(5, "connect_timeout_micros", &S::connectTimeoutMicros),
                         field(6, "corrupt", &S::corrupt), field(7, "has_rules", &S::hasRules));
    }
};

struct Datagram {
    Bytes bytes{};
    static constexpr auto fields() { return fieldList(field(0, "bytes", &Datagram::bytes)); }
};

struct Exchange {
    bool opened = false;
    Bytes received{};
    std::string closed{};
    client::Micros nowMicros = 0;
    std::vector<Datagram> datagrams{};
    bool laneUp = false;
    static constexpr auto fields() {
        using S = Exchange;
        return fieldList(field(0, "opened", &S::opened), field(1, "received", &S::received),
                         field(2, "closed", &S::closed), field(3, "now_micros", &S::nowMicros),
                         field(4, "datagrams", &S::datagrams), field(5, "lane_up", &S::laneUp));
    }
};

struct Send {
    std::vector<Operation> operations{};
    Optional<Tick> tick{};
    static constexpr auto fields() {
        using S = Send;
        return fieldList(field(0, "operations", &S::operations), field(1, "tick", &S::tick));
    }
};

struct SetTicket {
    std::string ticket{};
    static constexpr auto fields() {
        using S = SetTicket;
        return fieldList(field(0, "ticket", &S::ticket));
    }
};

struct SetButton {
    std::uint32_t button = 0;
    bool down = false;
    static constexpr auto fields() {
        using S = SetButton;
        return fieldList(field(0, "button", &S::button), field(1, "down", &S::down));
    }
};

enum class Action : std::uint8_t { newId, close, poses };
constexpr auto namesOf(Action /*tag*/) {
    return nameList("new_id", "close", "poses");
}

struct Act {
    Action action{};
    static constexpr auto fields() {
        using S = Act;
        return fieldList(field(0, "action", &S::action));
    }
};

enum class Topic : std::uint8_t {
    checkpoint,
    settings,
    game,
    body,
    bodies,
    joint,
    joints,
    beltPath,
    blueprint,
    castRay,
    castShape,
    overlapPoint,
    overlapShape,
    players,
    gameData,
    contactsOf,
    jointsOf,
    bodiesTagged,
    value,
    bodyDef,
    jointDef,
    character,
    tileMap,
    tileAt,
    tileKind,
    slideShape
};
constexpr auto namesOf(Topic /*tag*/) {
    return nameList("checkpoint", "settings", "game", "body", "bodies", "joint", "joints",
                    "belt_path", "blueprint", "cast_ray", "cast_shape", "overlap_point",
                    "overlap_shape", "players", "game_data", "contacts_of", "joints_of",
                    "bodies_tagged", "value", "body_def", "joint_def", "character", "tile_map",
                    "tile_at", "tile_kind", "slide_shape");
}

struct Query {
    Topic topic{};
    bool predicted = false;
    Ref subject{};
    Point position{};
    double angle = 0;
    Vec2 translation{};
    ShapeDef shape{};
    QueryFilter filter{};
    Id id{};
    std::string tag{};
    std::string key{};
    Optional<Cell> cell{};
    std::uint32_t tile = 0;
    SlideOptions sliding{};
    static constexpr auto fields() {
        using S = Query;
        return fieldList(field(0, "topic", &S::topic), field(1, "predicted", &S::predicted),
                         field(2, "subject", &S::subject), field(3, "position", &S::position),
                         field(4, "angle", &S::angle), field(5, "translation", &S::translation),
                         field(6, "shape", &S::shape), field(7, "filter", &S::filter),
                         field(8, "id", &S::id), field(9, "tag", &S::tag),
                         field(10, "key", &S::key), field(11, "cell", &S::cell),
                         field(12, "tile", &S::tile), field(13, "sliding", &S::sliding));
    }
};

enum class Move : std::uint8_t { look, issue, newId, random, fail };
constexpr auto namesOf(Move /*tag*/) {
    return nameList("look", "issue", "new_id", "random", "fail");
}

struct Play {
    Move move{};
    std::vector<Operation> operations{};
    PlayerId owner = hostPlayer;
    std::string failure{};
    static constexpr auto fields() {
        using S = Play;
        return fieldList(field(0, "move", &S::move), field(1, "operations", &S::operations),
                         field(2, "owner", &S::owner), field(3, "failure", &S::failure));
    }
};

using Call = std::variant<Start, Exchange, Send, SetControl, wire::InputDone, SetTicket, Act, Query,
                          SetButton, SetInput, Play>;

struct Connected : client::Connected {
    static constexpr auto fields() {
        using S = Connected;
        return fieldList(field(0, "player", &S::player), field(1, "resumed", &S::resumed));
    }
};

struct Disconnected : client::Disconnected {
    static constexpr auto fields() {
        using S = Disconnected;
        return fieldList(field(0, "reason", &S::reason), field(1, "code", &S::code),
                         field(2, "message", &S::message), field(3, "retrying", &S::retrying),
                         field(4, "address", &S::address), field(5, "result", &S::result));
    }
};

struct Loaded : client::Loaded {
    static constexpr auto fields() {
        using S = Loaded;
        return fieldList(field(0, "tick", &S::tick), field(1, "cause", &S::cause));
    }
};

struct CommandReply : client::Reply {
    static constexpr auto fields() {
        using S = CommandReply;
        return fieldList(field(0, "command", &S::command), field(1, "tick", &S::tick),
                         field(2, "outcome", &S::outcome), field(3, "revised", &S::revised));
    }
};

struct EventNotice : client::EventNotice {
    static constexpr auto fields() {
        using S = EventNotice;
        return fieldList(field(0, "tick", &S::tick), field(1, "event", &S::event),
                         field(2, "certainty", &S::certainty),
                         field(3, "prediction", &S::prediction));
    }
};

struct MessageNotice : client::MessageNotice {
    static constexpr auto fields() {
        using S = MessageNotice;
        return fieldList(field(0, "tick", &S::tick), field(1, "message", &S::message));
    }
};

struct ChangeNotice : Change {
    Tick tick = 0;
    static constexpr auto fields() {
        using S = ChangeNotice;
        return fieldList(field(0, "tick", &S::tick), field(1, "type", &S::type),
                         field(2, "id", &S::id), field(3, "removed", &S::removed),
                         field(4, "name", &S::name), field(5, "tag", &S::tag));
    }
};

using Notice = std::variant<Connected, Disconnected, Loaded, CommandReply, EventNotice,
                            MessageNotice, ChangeNotice, wire::Desync>;

struct ClientStatus : client::Status {
    static constexpr auto fields() {
        using S = ClientStatus;
        return fieldList(
            field(0, "phase", &S::phase), field(1, "progress", &S::progress),
            field(2, "player", &S::player), field(3, "role", &S::role),
            field(4, "tick_rate", &S::tickRate), field(5, "pacing", &S::pacing),
            field(6, "room_state", &S::roomState), field(7, "room_message", &S::roomMessage),
            field(8, "tick", &S::tick), field(9, "room_tick", &S::roomTick),
            field(10, "durable_tick", &S::durableTick), field(11, "input_tick", &S::inputTick),
            field(12, "input_delay_ticks", &S::inputDelayTicks),
            field(13, "round_trip_micros", &S::roundTripMicros),
            field(14, "queued_commands", &S::queuedCommands),
            field(15, "queued_bytes", &S::queuedBytes),
            field(16, "received_bytes", &S::receivedBytes), field(17, "rollbacks", &S::rollbacks),
            field(18, "desyncs", &S::desyncs), field(19, "rules_error", &S::rulesError),
            field(20, "lane_in_use", &S::laneInUse));
    }
};

struct Failure {
    ErrorCode code{};
    std::string message{};
    static constexpr auto fields() {
        using S = Failure;
        return fieldList(field(0, "code", &S::code), field(1, "message", &S::message));
    }
};

struct Exchanged {
    Bytes send{};
    bool close = false;
    std::string address{};
    bool open = false;
    bool busy = false;
    std::vector<Notice> notices{};
    std::vector<wire::Checkpoint> verified{};
    ClientStatus status{};
    bool hasWorld = false;
    std::uint64_t hash = 0;
    wire::Definitions definitions{};
    std::vector<Datagram> datagrams{};
    Optional<wire::LaneOffer> laneOffer{};
    static constexpr auto fields() {
        using S = Exchanged;
        return fieldList(field(0, "send", &S::send), field(1, "close", &S::close),
                         field(2, "address", &S::address), field(3, "open", &S::open),
                         field(4, "busy", &S::busy), field(5, "notices", &S::notices),
                         field(6, "verified", &S::verified), field(7, "status", &S::status),
                         field(8, "has_world", &S::hasWorld), field(9, "hash", &S::hash),
                         field(10, "definitions", &S::definitions),
                         field(11, "datagrams", &S::datagrams),
                         field(12, "lane_offer", &S::laneOffer));
    }
};

struct Result {
    client::CommandNumber command = 0;
    Id id{};
    std::vector<wire::BodyPose> poses{};
    wire::Checkpoint checkpoint{};
    WorldSettings settings{};
    wire::Definitions game{};
    std::vector<BodyState> bodies{};
    std::vector<JointState> joints{};
    std::vector<BeltArc> arcs{};
    Blueprint blueprint{};
    std::vector<CastHit> hits{};
    std::vector<ShapeRef> shapes{};
    std::vector<PlayerState> players{};
    std::string tag{};
    GameData data{};
    std::vector<BodyContact> contacts{};
    std::vector<Id> ids{};
    Bytes value{};
    Tick tick = 0;
    std::vector<Event> events{};
    std::vector<GameMessage> messages{};
    Outcome outcome{};
    double random = 0;
    std::vector<CharacterState> characters{};
    Optional<BuildRules> buildRules{};
    Optional<TileMapDef> tileMap{};
    Optional<TileState> tile{};
    TileKind tileKind{};
    Slide slide{};
    static constexpr auto fields() {
        using S = Result;
        return fieldList(field(0, "command", &S::command), field(1, "id", &S::id),
                         field(2, "poses", &S::poses), field(3, "checkpoint", &S::checkpoint),
                         field(4, "settings", &S::settings), field(5, "game", &S::game),
                         field(6, "bodies", &S::bodies), field(7, "joints", &S::joints),
                         field(8, "arcs", &S::arcs), field(9, "blueprint", &S::blueprint),
                         field(10, "hits", &S::hits), field(11, "shapes", &S::shapes),
                         field(12, "players", &S::players), field(13, "tag", &S::tag),
                         field(14, "data", &S::data), field(15, "contacts", &S::contacts),
                         field(16, "ids", &S::ids), field(17, "value", &S::value),
                         field(18, "tick", &S::tick), field(19, "events", &S::events),
                         field(20, "messages", &S::messages), field(21, "outcome", &S::outcome),
                         field(22, "random", &S::random), field(23, "characters", &S::characters),
                         field(24, "build_rules", &S::buildRules),
                         field(25, "tile_map", &S::tileMap), field(26, "tile", &S::tile),
                         field(27, "tile_kind", &S::tileKind), field(28, "slide", &S::slide));
    }
};

using Answer = std::variant<Failure, Exchanged, Result>;

}  // namespace pawl::engine
