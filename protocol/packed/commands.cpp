#include "packed/commands.hpp"

#include <algorithm>

#include "packed/input.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::protocol {
namespace {

/// How a command is written, unless it only aims.
enum class CommandForm : std::uint8_t { fields, input, inputChange };

/// Most ticks fit, so their buffer never grows.
constexpr std::size_t usualTickBytes = 256;

class CommandsWriter {
public:
    explicit CommandsWriter(RecentInputs* recent) : recent_(recent) {}

    Bytes write(std::span<const Command> commands) {
        out_.reserve(usualTickBytes);
        out_.number(commands.size());
        PlayerId lastPlayer = hostPlayer;
        for (const auto& [operations, player, sequence] : commands) {
            out_.difference(player, std::uint64_t{lastPlayer} + 1);
            lastPlayer = player;
            if (asInputCommand(operations, sequence, command_)) {
                writeInput(player);
            } else {
                writeForm(CommandForm::fields);
                out_.number(sequence);
                out_.value(operations);
            }
        }
        return out_.take();
    }

private:
    void writeForm(CommandForm form) {
        out_.flag(false);
        out_.number(static_cast<std::uint64_t>(form));
    }

    void writeInput(PlayerId player) {
        const InputCommand* base = recent_ != nullptr ? recent_->find(player) : nullptr;
        if (base == nullptr) {
            writeForm(CommandForm::input);
            inputs_.write(command_, {});
        } else if (InputWriter::onlyAims(command_, *base)) {
            out_.flag(true);
            inputs_.writeAim(command_.input.value_or(SetInput{}).aim.value_or(Point{}), *base);
        } else {
            writeForm(CommandForm::inputChange);
            inputs_.write(command_, *base);
        }
        if (recent_ != nullptr) recent_->keep(player, command_);
    }

    RecentInputs* recent_;
    Packer out_;
    InputWriter inputs_{out_};
    /// A member, so that its memory serves every command.
    InputCommand command_;
};

/// Stands in for RecentInputs. A base decides a command's values, and never its length.
struct BlankBases {
    InputCommand blank;

    [[nodiscard]] const InputCommand* find(PlayerId /*player*/) const { return &blank; }
    static void keep(PlayerId /*player*/, const InputCommand& /*command*/) {}
};

template <class Bases>
const InputCommand& baseFor(PlayerId player, const Bases* recent) {
    const InputCommand* base = recent != nullptr ? recent->find(player) : nullptr;
    if (base == nullptr) {
        failToUnpack("player " + std::to_string(player) + " has no earlier input to change");
    }
    return *base;
}

template <class Bases>
void readCommand(Unpacker& in, InputReader& inputs, Bases* recent, Command& command) {
    InputCommand input;
    if (in.flag()) {
        input = inputs.readAimOnly(baseFor(command.player, recent));
    } else {
        const auto form =
            static_cast<CommandForm>(in.number(static_cast<unsigned>(CommandForm::inputChange)));
        if (form == CommandForm::fields) {
            command.sequence = in.number();
            in.value(command.operations);
            return;
        }
        input = form == CommandForm::input ? inputs.read({})
                                           : inputs.read(baseFor(command.player, recent));
    }
    in.charge((input.controls.size() + 1) * sizeof(Operation));
    command.sequence = input.sequence;
    command.operations = operationsOf(input);
    if (recent != nullptr) recent->keep(command.player, input);
}

template <class Bases>
std::vector<Command> readOnBases(Unpacker& in, Bases* recent) {
    in.wholeBytes(0);
    std::vector<Command> commands(in.count(sizeof(Command)));
    InputReader inputs(in);
    PlayerId lastPlayer = hostPlayer;
    for (Command& command : commands) {
        const std::uint64_t player = in.difference(std::uint64_t{lastPlayer} + 1);
        if (player > UINT32_MAX) failToUnpack("a player's number is out of range");
        command.player = lastPlayer = static_cast<PlayerId>(player);
        readCommand(in, inputs, recent, command);
    }
    in.wholeBytes(0);
    return commands;
}

}  // namespace

void RecentInputs::moveTo(Tick tick) {
    if (tick <= tick_) entries_.clear();
    tick_ = tick;
    std::erase_if(entries_,
                  [tick](const auto& each) { return tick - each.second.tick > reachTicks; });
}

const InputCommand* RecentInputs::find(PlayerId player) const {
    const auto found = entries_.find(player);
    return found == entries_.end() ? nullptr : &found->second.command;
}

void RecentInputs::keep(PlayerId player, const InputCommand& command) {
    Entry& entry = entries_[player];
    entry.tick = tick_;
    entry.command = command;
}

Bytes packCommands(std::span<const Command> commands) {
    return commands.empty() ? Bytes() : CommandsWriter(nullptr).write(commands);
}

Bytes packChanges(std::span<const Command> commands, Tick tick, RecentInputs& recent) {
    InputCommand unused;
    const bool hasInput = std::any_of(commands.begin(), commands.end(), [&](const Command& each) {
        return asInputCommand(each.operations, each.sequence, unused);
    });
    if (!hasInput) return {};
    recent.moveTo(tick);
    return CommandsWriter(&recent).write(commands);
}

std::vector<Command> readCommands(Unpacker& in, RecentInputs* recent) {
    return readOnBases(in, recent);
}

void skipCommands(Unpacker& in) {
    BlankBases blank;
    readOnBases(in, &blank);
}

std::vector<Command> unpackCommands(ByteView packed) {
    if (packed.empty()) return {};
    Unpacker in(packed, maxEncodedBytes);
    std::vector<Command> commands = readCommands(in, nullptr);
    in.finish();
    return commands;
}

}  // namespace pawl::protocol
