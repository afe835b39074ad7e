#include "packed/input.hpp"

#include <algorithm>

#include "codec/bytes.hpp"

namespace pawl::protocol {
namespace {

/// An aim is on the grid if each coordinate is a whole number of steps of 2 to the minus this.
constexpr unsigned finestGridBits = 20;
/// Suits a hand that moves some tens of steps in a tick.
constexpr unsigned aimCodeOrder = 5;

struct GridPoint {
    std::int64_t x = 0;
    std::int64_t y = 0;

    [[nodiscard]] bool isOn(unsigned gridBits) const {
        const std::int64_t step = std::int64_t{1} << (finestGridBits - gridBits);
        return x % step == 0 && y % step == 0;
    }
};

Optional<GridPoint> onGrid(Point aim) {
    const Optional<std::int64_t> x = toFixedPoint(aim.x, finestGridBits);
    const Optional<std::int64_t> y = toFixedPoint(aim.y, finestGridBits);
    if (!x || !y) return std::nullopt;
    return GridPoint{*x, *y};
}

GridPoint gridAimOf(const InputCommand& command) {
    if (!command.input || !command.input->aim) return {};
    return onGrid(*command.input->aim).value_or(GridPoint{});
}

std::uint32_t buttonsOf(const InputCommand& command) {
    return command.input ? command.input->buttons : 0;
}

bool sameControls(const InputCommand& a, const InputCommand& b) {
    return std::equal(a.controls.begin(), a.controls.end(), b.controls.begin(), b.controls.end(),
                      [](const SetControl& one, const SetControl& other) {
                          return one.channel == other.channel && one.inTurn == other.inTurn &&
                                 load<std::uint32_t>(&one.value) ==
                                     load<std::uint32_t>(&other.value);
                      });
}

}  // namespace

bool asInputCommand(std::span<const Operation> operations, std::uint64_t sequence,
                    InputCommand& command) {
    if (operations.empty()) return false;
    const auto* input = std::get_if<SetInput>(&operations.back());
    const auto controls = operations.first(operations.size() - (input != nullptr ? 1 : 0));
    if (controls.size() > InputCommand::maxControls) return false;
    command.controls.clear();
    for (const Operation& operation : controls) {
        const auto* control = std::get_if<SetControl>(&operation);
        if (control == nullptr) return false;
        command.controls.push_back(*control);
    }
    command.sequence = sequence;
    command.input = input != nullptr ? Optional<SetInput>(*input) : std::nullopt;
    return true;
}

std::vector<Operation> operationsOf(const InputCommand& command) {
    std::vector<Operation> operations;
    operations.reserve(command.controls.size() + (command.input ? 1 : 0));
    operations.insert(operations.end(), command.controls.begin(), command.controls.end());
    if (command.input) operations.emplace_back(*command.input);
    return operations;
}

bool InputWriter::onlyAims(const InputCommand& command, const InputCommand& base) {
    return command.input && command.input->aim && !command.input->data &&
           command.input->presses == 0 && command.input->buttons == buttonsOf(base) &&
           command.sequence == base.sequence + 1 && sameControls(command, base);
}

// The structured bindings stop compiling if an operation gains a member that this form would drop.
void InputWriter::write(const InputCommand& command, const InputCommand& base) {
    out_.difference(command.sequence, base.sequence + 1);
    const bool newControls = !sameControls(command, base);
    out_.flag(newControls);
    if (newControls) {
        out_.number(command.controls.size());
        for (const auto& [channel, value, inTurn] : command.controls) {
            out_.number(channel);
            out_.real(value);
            out_.flag(inTurn);
        }
    }
    out_.flag(command.input.has_value());
    if (!command.input) return;
    const auto& [buttons, presses, aim, data] = *command.input;
    out_.number(buttons ^ buttonsOf(base));
    out_.number(presses);
    out_.flag(aim.has_value());
    if (aim) writeAim(*aim, base);
    out_.flag(data.has_value());
    if (data) out_.blob(*data);
}

void InputWriter::writeAim(Point aim, const InputCommand& base) {
    const Optional<GridPoint> to = onGrid(aim);
    const GridPoint from = gridAimOf(base);
    const GridPoint move = to ? GridPoint{to->x - from.x, to->y - from.y} : GridPoint{};
    const bool sameGrid = to && move.isOn(gridBits_);
    out_.flag(sameGrid);
    if (!sameGrid) {
        out_.flag(to.has_value());
        if (!to) {
            out_.real(aim.x);
            out_.real(aim.y);
            return;
        }
        while (!move.isOn(gridBits_)) ++gridBits_;
        out_.number(gridBits_);
    }
    const std::int64_t step = std::int64_t{1} << (finestGridBits - gridBits_);
    out_.golomb(zigzag(move.x / step), aimCodeOrder);
    out_.golomb(zigzag(move.y / step), aimCodeOrder);
}

InputCommand InputReader::read(const InputCommand& base) {
    InputCommand command{in_.difference(base.sequence + 1)};
    if (in_.flag()) {
        command.controls.resize(static_cast<std::size_t>(in_.number(InputCommand::maxControls)));
        for (SetControl& control : command.controls) {
            control = {in_.number32(), in_.real32(), in_.flag()};
        }
    } else {
        command.controls = base.controls;
    }
    if (!in_.flag()) return command;
    SetInput& input = command.input.emplace();
    input.buttons = in_.number32() ^ buttonsOf(base);
    input.presses = in_.number32();
    if (in_.flag()) input.aim = readAim(base);
    if (in_.flag()) {
        const ByteView data = in_.blob();
        input.data.emplace(data.begin(), data.end());
    }
    return command;
}

InputCommand InputReader::readAimOnly(const InputCommand& base) {
    return {base.sequence + 1, base.controls,
            SetInput{.buttons = buttonsOf(base), .aim = readAim(base)}};
}

Point InputReader::readAim(const InputCommand& base) {
    if (!in_.flag()) {
        if (!in_.flag()) return {in_.real64(), in_.real64()};
        gridBits_ = static_cast<unsigned>(in_.number(finestGridBits));
    }
    const unsigned stepBits = finestGridBits - gridBits_;
    const auto moved = [&](std::int64_t from) {
        const std::uint64_t code = in_.golomb(aimCodeOrder);
        if (bitWidth(code) + stepBits > 55) failToUnpack("an aim moves too far");
        return fromFixedPoint(from + unzigzag(code) * (std::int64_t{1} << stepBits),
                              finestGridBits);
    };
    const GridPoint from = gridAimOf(base);
    return {moved(from.x), moved(from.y)};
}

}  // namespace pawl::protocol
