// PackedUpdate and PackedSubmit.
#include <algorithm>
#include <array>

#include "codec/bytes.hpp"
#include "packed/commands.hpp"
#include "packed/input.hpp"
#include "packed/skimmer.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::wire {
namespace {

using protocol::Packer;
using protocol::Unpacker;

/// The FlatBuffer of a message whose one field is a vector of bytes, up to those bytes. A builder
/// would pad it further, and take longer than packing does.
// clang-format off
constexpr std::array<std::uint8_t, 44> packedFrameHead{
    0, 0, 0, 0,                     // The frame's size.
    12, 0, 0, 0,                    // The root's offset.
    8, 0, 10, 0, 8, 0, 4, 0,        // Its vtable.
    8, 0, 0, 0, 12, 0, 0, 0, 0, 0,  // The root: its vtable, its member, and the member's type.
    6, 0, 8, 0, 4, 0,               // The member's vtable.
    6, 0, 0, 0, 4, 0, 0, 0,         // The member: its vtable and its vector.
    0, 0, 0, 0};                    // The vector's length.
// clang-format on
constexpr std::size_t memberTypeOffset = 24;
constexpr std::size_t vectorLengthOffset = 40;

Packer startPackedFrame(std::size_t expectedBytes) {
    Packer out;
    out.reserve(packedFrameHead.size() + expectedBytes);
    out.wholeBytes(packedFrameHead);
    return out;
}

Bytes finishPackedFrame(Packer& out, std::size_t memberIndex) {
    Bytes frame = out.take();
    protocol::store(frame.data(),
                    static_cast<std::uint32_t>(frame.size() - protocol::framePrefixBytes));
    frame[memberTypeOffset] = static_cast<std::uint8_t>(memberIndex + 1);
    protocol::store(&frame[vectorLengthOffset],
                    static_cast<std::uint32_t>(frame.size() - packedFrameHead.size()));
    return frame;
}

Unpacker openPacked(const Bytes& data, std::size_t maxBytes) {
    if (data.size() > maxBytes) {
        protocol::failToUnpack("it has " + std::to_string(data.size()) +
                               " bytes, and the limit is " + std::to_string(maxBytes));
    }
    return {data, protocol::maxEncodedBytes};
}

Replies unpackReplies(Unpacker& in, Tick first) {
    Replies all{std::vector<Reply>(static_cast<std::size_t>(in.number(maxPackedReplies)))};
    std::uint64_t lastSequence = 0;
    for (Reply& reply : all.replies) {
        reply.sequence = lastSequence = in.difference(lastSequence + 1);
        reply.tick = in.difference(first - 1);
        reply.marginTicks = static_cast<std::int32_t>(unzigzag(in.number32()));
    }
    return all;
}

/// `readRest` reads what follows a tick's `keyframe` flag.
template <class ReadRest>
std::vector<ServerMessage> unpackUpdate(const PackedUpdate& update, const ReadRest& readRest) {
    Unpacker in = openPacked(update.data, maxPackedUpdateBytes);
    const Tick first = in.number();
    const std::uint64_t ticks = in.number(maxPackedTicks);
    std::vector<ServerMessage> messages;
    messages.reserve(static_cast<std::size_t>(ticks) + 1);
    for (std::uint64_t i = 0; i < ticks; ++i) {
        TickUpdate tick{.tick = first + i, .hash = in.bits(64), .keyframe = in.flag()};
        readRest(in, tick);
        messages.emplace_back(std::move(tick));
    }
    if (Replies all = unpackReplies(in, first); !all.replies.empty()) {
        messages.emplace_back(std::move(all));
    }
    in.finish();
    return messages;
}

}  // namespace

bool canPack(std::span<const Reply> replies) {
    return replies.size() <= maxPackedReplies &&
           std::all_of(replies.begin(), replies.end(), [](const Reply& reply) {
               const auto& [code, message, operation, created] = reply.outcome;
               return code == ErrorCode::none && message.empty() && operation == 0 &&
                      created.empty();
           });
}

Bytes encodePackedFrame(Tick first, std::span<const PackedTick> ticks,
                        std::span<const Reply> replies) {
    std::size_t expectedBytes = 8 * (1 + replies.size());
    for (const PackedTick& tick : ticks) expectedBytes += 9 + tick.commands.size();
    Packer out = startPackedFrame(expectedBytes);
    out.number(first);
    out.number(ticks.size());
    for (const PackedTick& tick : ticks) {
        out.bits(tick.hash, 64);
        out.flag(tick.keyframe);
        out.flag(!tick.commands.empty());
        if (!tick.commands.empty()) out.wholeBytes(tick.commands);
    }
    out.number(replies.size());
    std::uint64_t lastSequence = 0;
    for (const Reply& reply : replies) {
        out.difference(reply.sequence, lastSequence + 1);
        lastSequence = reply.sequence;
        out.difference(reply.tick, first - 1);
        out.number(zigzag(reply.marginTicks));
    }
    return finishPackedFrame(out, ServerMessage(PackedUpdate{}).index());
}

std::vector<ServerMessage> unpack(const PackedUpdate& update, protocol::RecentInputs& recent) {
    return unpackUpdate(update, [&](Unpacker& in, TickUpdate& tick) {
        recent.moveTo(tick.tick);
        if (in.flag()) tick.commands = protocol::readCommands(in, &recent);
    });
}

std::vector<ServerMessage> PackedSkimmer::skim(const PackedUpdate& update) {
    return unpackUpdate(update, [&](Unpacker& in, const TickUpdate& tick) {
        if (!in.flag()) return;
        Bytes& seen = seenCommands_[static_cast<std::size_t>(tick.tick % seenCommands_.size())];
        const protocol::ByteView rest = in.unreadBytes();
        if (!seen.empty() && seen.size() <= rest.size() &&
            std::equal(seen.begin(), seen.end(), rest.begin())) {
            in.wholeBytes(seen.size());
            return;
        }
        protocol::skipCommands(in);
        const protocol::ByteView commands = rest.first(rest.size() - in.unreadBytes().size());
        seen.assign(commands.begin(), commands.end());
    });
}

Bytes encodePackedFrame(const Submit& submit) {
    const auto& [sequence, tick, operations] = submit;
    if (protocol::InputCommand command; protocol::asInputCommand(operations, sequence, command)) {
        Packer out = startPackedFrame(32);
        out.number(tick);
        protocol::InputWriter(out).write(command, {});
        Bytes frame = finishPackedFrame(out, ClientMessage(PackedSubmit{}).index());
        const bool withinLimit = !command.input || !command.input->data ||
                                 command.input->data->size() <= limits::inputBytes.value;
        if (withinLimit) return frame;
    }
    return encodeClientFrame(submit);
}

Submit unpack(const PackedSubmit& packed) {
    Unpacker in = openPacked(packed.data, maxPackedSubmitBytes);
    const Tick tick = in.number();
    const protocol::InputCommand command = protocol::InputReader(in).read({});
    in.finish();
    if (command.input && command.input->data &&
        command.input->data->size() > limits::inputBytes.value) {
        protocol::failToUnpack("an input's data may have at most " +
                               std::to_string(limits::inputBytes.value) + " bytes");
    }
    return {command.sequence, tick, protocol::operationsOf(command)};
}

}  // namespace pawl::wire
