// FlatBuffers for any struct with a `fields()` list, and size-prefixed frames of them.
//
// A field's id is its id in the schema. Vec2, Point and Id are structs, an enum is a ubyte, and an
// optional is absent or present. A variant is a table whose only member is a union, with tag
// index + 1. A field is left out when it has its default's very bits, so -0.0 survives.
#pragma once

#include "pawl/protocol/reflect.hpp"

namespace pawl::protocol {

inline constexpr std::size_t framePrefixBytes = 4;
inline constexpr std::size_t maxEncodedBytes = std::size_t{1} << 30;

struct DecodeLimits {
    /// The most memory that the decoded value may take.
    std::size_t maxMemoryBytes = std::size_t{64} << 20;
    /// Off for what a trusted writer stored, which may hold a command that was refused for size.
    bool checkMaxSize = true;
    /// Off to keep an enum value from a later version, which its reader must then expect.
    bool checkEnums = true;
};

Bytes encodeValue(const TypeInfo& type, const void* value, bool sizePrefixed);
void decodeValue(const TypeInfo& type, void* blank, ByteView bytes, const DecodeLimits& limits);

/// T is a struct with `fields()`, or a variant of such structs.
template <class T>
Bytes encode(const T& value) {
    return encodeValue(typeOf<T>(), &value, false);
}

/// The same, after its size as 32 bits, little-endian.
template <class T>
Bytes encodeFrame(const T& value) {
    return encodeValue(typeOf<T>(), &value, true);
}

/// Reads untrusted bytes, of any alignment and without a size prefix. It checks structure, enums,
/// unions and sizes, and throws Error with the path of the bad field. Numbers' ranges and the
/// contents of text are for `validate`. No type contains itself, so the type bounds the depth.
/// The code is `version` for an unknown union member or enum value, `limit` for a size, and
/// otherwise `corrupt`.
template <class T>
T decode(ByteView bytes, const DecodeLimits& limits = {}) {
    T value{};
    decodeValue(typeOf<T>(), &value, bytes, limits);
    return value;
}

/// Cuts a byte stream into frames. If every frame is taken after each `feed`, it holds at most one
/// frame more than it was last fed. A size prefix alone never makes it allocate.
class FrameReader {
public:
    explicit FrameReader(std::size_t maxFrameBytes) : maxFrameBytes_(maxFrameBytes) {}

    void feed(ByteView bytes);
    /// The next whole frame without its prefix, valid until the next `feed`. Throws Error as soon
    /// as a prefix is past the limit, after which the stream is of no use.
    std::optional<ByteView> next();

    void setMaxFrameBytes(std::size_t bytes) { maxFrameBytes_ = bytes; }
    [[nodiscard]] std::size_t bufferedBytes() const { return buffer_.size() - consumed_; }

private:
    std::size_t maxFrameBytes_;
    Bytes buffer_;
    std::size_t consumed_ = 0;
};

}  // namespace pawl::protocol
