// The little of STUN (RFC 8489) that an ICE-lite server needs.
#pragma once

#include <array>
#include <string_view>

#include "pawl/protocol/reflect.hpp"

namespace pawl::server::stun {

using protocol::ByteView;
using Transaction = std::array<std::uint8_t, 12>;

enum class Type : std::uint16_t { request = 0x0001, success = 0x0101, error = 0x0111 };

/// A Binding message. It points into its datagram.
struct Message {
    Type type = Type::error;
    Transaction transaction{};
    /// "RECEIVER:SENDER", of the two ICE username fragments.
    std::string_view username{};
    /// MESSAGE-INTEGRITY, and the bytes before that attribute. Both are empty without it.
    ByteView integrity{};
    ByteView covered{};

    [[nodiscard]] std::string_view receiver() const;
    [[nodiscard]] bool isSignedWith(std::string_view password) const;
};

/// Nothing unless it is a whole Binding request or response, which ends in a true FINGERPRINT.
Optional<Message> parse(ByteView datagram);

class Writer {
public:
    Writer(Type type, const Transaction& transaction);
    Writer& username(std::string_view name);
    /// `address` has 4 or 16 bytes.
    Writer& mappedAddress(ByteView address, std::uint16_t port);
    Writer& sign(std::string_view password);
    /// Adds the FINGERPRINT.
    Bytes finish();

private:
    void add(std::uint16_t attribute, ByteView value);

    Bytes bytes_;
};

}  // namespace pawl::server::stun
