// The state of players, their input, and all that a game stores in a world.
#pragma once

#include "containers/slot_set.hpp"
#include "pawl/image.hpp"
#include "pawl/results.hpp"
#include "state/stored.hpp"

namespace pawl {

/// The host has a record like any player's, for its ids and controls.
inline constexpr Slot hostSlot = 0;

struct Player {
    std::uint64_t lastSequence = 0;
    /// The tick of their last command, while they hold a control; otherwise 0.
    Tick heardAt = 0;
    /// Work past the budget. The host's is that of the bodies that were inherited from players.
    std::uint64_t debt = 0;
    /// How many of their spawn ids are used up.
    std::uint64_t spawns = 0;
    PlayerId id = hostPlayer;
    std::uint32_t team = 0;
    std::uint32_t lastCounter = 0;
    Role role = Role::player;
    bool present = false;
    /// A bit for each control that the motors have yet to follow.
    std::uint16_t movedControls = 0;
    std::array<float, limits::controlChannels> controls{};
    Text name;

    [[nodiscard]] std::string label() const {
        return id == hostPlayer ? "the host" : "player " + std::to_string(id);
    }
    static constexpr auto fields() {
        using S = Player;
        return fieldList(field(0, "last_sequence", &S::lastSequence),
                         field(1, "heard_at", &S::heardAt), field(2, "id", &S::id),
                         field(3, "team", &S::team), field(4, "last_counter", &S::lastCounter),
                         field(5, "role", &S::role), field(6, "present", &S::present),
                         field(7, "moved_controls", &S::movedControls),
                         field(8, "controls", &S::controls, Range{-1, 1}),
                         field(9, "name", &S::name), field(10, "debt", &S::debt, Range{0, 1e18}),
                         field(11, "spawns", &S::spawns, Range{0, spawnCounters - 1}));
    }
};
static_assert(limits::controlChannels <= 8 * sizeof(Player::movedControls));

/// Changes of controls that wait for later ticks, oldest first. It has the slot of its player, and
/// is there only while some wait.
struct ControlQueue {
    std::uint32_t size = 0;
    std::array<std::uint8_t, limits::waitingControls> channels{};
    std::array<float, limits::waitingControls> values{};

    static constexpr auto fields() {
        using S = ControlQueue;
        return fieldList(field(0, "size", &S::size, Range{1, limits::waitingControls}),
                         field(1, "channels", &S::channels, Range{0, limits::controlChannels - 1}),
                         field(2, "values", &S::values, Range{-1, 1}));
    }
};

/// Has the slot of its player. Only those who have sent a `SetInput` have one.
struct Input {
    /// The tick of their last command, while they hold a button; otherwise 0.
    Tick heardAt = 0;
    Point aim;
    std::uint16_t buttons = 0;
    std::uint16_t pressed = 0;
    std::uint32_t dataSize = 0;
    /// By button: the presses that later ticks will show.
    std::array<std::uint8_t, limits::buttons> waiting{};
    /// Padded with zeros.
    Blob<limits::inputBytes.value> data;

    static constexpr auto fields() {
        using S = Input;
        return fieldList(field(0, "heard_at", &S::heardAt),
                         field(1, "aim", &S::aim, ranges::position),
                         field(2, "buttons", &S::buttons), field(3, "pressed", &S::pressed),
                         field(4, "data_size", &S::dataSize, Range{0, limits::inputBytes.value}),
                         field(5, "waiting_presses", &S::waiting), field(6, "data", &S::data));
    }
};
static_assert(limits::buttons == 8 * sizeof(Input::buttons));
static_assert(limits::waitingPresses == std::numeric_limits<std::uint8_t>::max());

/// Ties a joint's motor to a control.
struct Binding {
    /// The joint's.
    Id id;
    /// The joint's owner.
    PlayerId player = hostPlayer;
    std::uint32_t channel = 0;
    float scale = 0;

    static constexpr auto fields() {
        using S = Binding;
        return fieldList(field(0, "joint", &S::id), field(1, "player", &S::player),
                         field(2, "channel", &S::channel, Range{0, limits::controlChannels - 1}),
                         field(3, "scale", &S::scale, ranges::speed));
    }
};

struct GameValue {
    Text key;
    std::uint32_t size = 0;
    /// Padded with zeros.
    Blob<limits::valueBytes.value> value;

    [[nodiscard]] std::string label() const { return "value \"" + std::string(key.view()) + '"'; }
    static constexpr auto fields() {
        using S = GameValue;
        return fieldList(field(0, "key", &S::key),
                         field(1, "size", &S::size, Range{1, limits::valueBytes.value}),
                         field(2, "value", &S::value));
    }
};

struct Tag {
    /// Of a body or joint.
    Id id;
    Text text;

    static constexpr auto fields() {
        return fieldList(field(0, "id", &Tag::id), field(1, "tag", &Tag::text));
    }
};

struct StoredDatum {
    /// Of a body or joint.
    Id id;
    Text key;
    Choice<DatumType> type;
    /// The value, unless it is text.
    std::uint64_t bits = 0;
    Text text;

    static constexpr auto fields() {
        using S = StoredDatum;
        return fieldList(field(0, "id", &S::id), field(1, "key", &S::key),
                         field(2, "type", &S::type), field(3, "bits", &S::bits),
                         field(4, "text", &S::text));
    }
};

}  // namespace pawl
