#include "pawl/protocol/wire.hpp"

#include "codec/compression.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::wire {
namespace {

/// A full frame of the smallest operations decodes to less than this.
constexpr std::size_t maxDecodedBytes = 16 << 20;

/// A tick may hold a command that was refused for its size.
constexpr protocol::DecodeLimits serverLimits{.maxMemoryBytes = protocol::maxEncodedBytes,
                                              .checkMaxSize = false};

Optional<ServerMessage> decodeIfKnown(protocol::ByteView frame,
                                      const protocol::DecodeLimits& limits) {
    try {
        return protocol::decode<ServerMessage>(frame, limits);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::version) throw;
        return std::nullopt;
    }
}

/// A message of which only the first field is read.
template <class Number>
struct Head {
    Number first = 0;
    static constexpr auto fields() { return fieldList(field(0, "first", &Head::first)); }
};

/// The first three members of ClientMessage: Hello, Goodbye and Submit.
using Heads = std::variant<Head<std::uint32_t>, Head<std::uint8_t>, Head<std::uint64_t>>;

template <class Number>
Optional<Number> firstField(protocol::ByteView frame) {
    try {
        const auto heads = protocol::decode<Heads>(frame);
        if (const auto* head = std::get_if<Head<Number>>(&heads)) return head->first;
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

}  // namespace

Bytes encodeClientFrame(const ClientMessage& message) {
    return protocol::encodeFrame(message);
}

Bytes encodeServerFrame(const ServerMessage& message) {
    return protocol::encodeFrame(message);
}

ClientMessage decodeClientMessage(protocol::ByteView frame) {
    return protocol::decode<ClientMessage>(frame, {.maxMemoryBytes = maxDecodedBytes});
}

ServerMessage decodeServerMessage(protocol::ByteView frame) {
    return protocol::decode<ServerMessage>(frame, serverLimits);
}

Optional<ServerMessage> decodeFromLaterServer(protocol::ByteView frame) {
    if (auto message = decodeIfKnown(frame, serverLimits)) return message;
    protocol::DecodeLimits limits = serverLimits;
    limits.checkEnums = false;
    auto message = decodeIfKnown(frame, limits);
    // The engine must never be given an enum value that it lacks.
    if (message && std::holds_alternative<TickUpdate>(*message)) return std::nullopt;
    return message;
}

Optional<std::uint32_t> helloProtocol(protocol::ByteView frame) {
    return firstField<std::uint32_t>(frame);
}

Optional<std::uint64_t> submittedSequence(protocol::ByteView frame) {
    return firstField<std::uint64_t>(frame);
}

CompressedTick compressTick(Checkpoint made, protocol::ByteView frame) {
    return {made.tick, made.hash, protocol::compress(frame)};
}

TickUpdate decompressTick(const CompressedTick& compressed) {
    const std::string what = "compressed tick " + std::to_string(compressed.tick);
    ServerMessage message =
        decodeServerMessage(protocol::decompress(compressed.data, maxServerFrameBytes, what));
    auto* update = std::get_if<TickUpdate>(&message);
    if (update == nullptr || update->tick != compressed.tick || update->hash != compressed.hash) {
        throw Error(ErrorCode::corrupt, what + " holds something else");
    }
    return std::move(*update);
}

}  // namespace pawl::wire
