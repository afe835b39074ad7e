// Ticks, replies and input in few bits, and without loss. docs/packed.md has the forms.
#pragma once

#include <map>

#include "pawl/protocol/reflect.hpp"
#include "pawl/protocol/wire.hpp"

namespace pawl::protocol {

/// A command of some SetControls and then at most one SetInput, which is most of what players send.
struct InputCommand {
    static constexpr std::size_t maxControls = 16;

    std::uint64_t sequence = 0;
    std::vector<SetControl> controls{};
    Optional<SetInput> input{};
};

/// Each player's last input command, from which its next may be written as a change.
class RecentInputs {
public:
    /// A change refers to a command at most this many ticks before its own. So a reader who starts
    /// anywhere can follow changes once it has had this many ticks that stand alone.
    static constexpr Tick reachTicks = 16;

    /// Forgets what is out of reach from `tick`.
    void moveTo(Tick tick);
    /// Null if there is none.
    [[nodiscard]] const InputCommand* find(PlayerId player) const;
    void keep(PlayerId player, const InputCommand& command);

private:
    struct Entry {
        Tick tick = 0;
        InputCommand command{};
    };

    Tick tick_ = 0;
    std::map<PlayerId, Entry> entries_;
};

/// A tick's commands, standing alone. With none, it is empty.
Bytes packCommands(std::span<const Command> commands);
/// The same, with input as changes from `recent`, which it brings up to `tick`. Empty if that
/// changes nothing, so that the form which stands alone will do.
Bytes packChanges(std::span<const Command> commands, Tick tick, RecentInputs& recent);
/// Reads what `packCommands` gave. Throws Error.
std::vector<Command> unpackCommands(ByteView packed);

}  // namespace pawl::protocol

namespace pawl::wire {

// The limits of one PackedUpdate.
inline constexpr std::size_t maxPackedTicks = 64;
inline constexpr std::size_t maxPackedReplies = 256;
inline constexpr std::size_t maxPackedUpdateBytes = 32 << 10;
/// Of a batch that Hello::batchIdleTicks asks for.
inline constexpr std::uint32_t maxIdleBatchTicks = 8;
/// Of a PackedSubmit's data. Any command that the world would take fits.
inline constexpr std::size_t maxPackedSubmitBytes = 4 << 10;

struct PackedTick {
    std::uint64_t hash = 0;
    bool keyframe = false;
    /// From `packCommands` or `packChanges`.
    protocol::ByteView commands{};
};

/// Whether they are few enough, and all say only that a command ran.
bool canPack(std::span<const Reply> replies);
/// The whole frame of a PackedUpdate. `ticks` follow one another from `first`.
Bytes encodePackedFrame(Tick first, std::span<const PackedTick> ticks,
                        std::span<const Reply> replies);
/// The TickUpdates and then the Replies that it stands for. Give it each PackedUpdate of a
/// connection in turn, with the same `recent`. Throws Error.
std::vector<ServerMessage> unpack(const PackedUpdate& update, protocol::RecentInputs& recent);

/// The whole frame of a PackedSubmit if it is an input command, and otherwise that of a Submit.
Bytes encodePackedFrame(const Submit& submit);
/// Throws Error.
Submit unpack(const PackedSubmit& packed);

}  // namespace pawl::wire
