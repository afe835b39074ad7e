#pragma once

#include <array>
#include <compare>
#include <cstdint>

namespace pawl::server {

/// IPv6, or IPv4 mapped into it as ::ffff:a.b.c.d.
using IpAddress = std::array<std::uint8_t, 16>;

inline constexpr std::size_t mappedPrefixBytes = 12;

constexpr bool isIpv4(const IpAddress& address) {
    for (std::size_t index = 0; index < mappedPrefixBytes; ++index) {
        if (address.at(index) != (index < 10 ? 0 : 0xff)) return false;
    }
    return true;
}

/// The two ends of a packet. An answer must leave from the address that was written to.
struct Route {
    IpAddress peer{};
    std::uint16_t peerPort = 0;
    /// The interface of a link-local peer.
    std::uint32_t scope = 0;
    IpAddress local{};

    // NOLINTNEXTLINE(modernize-use-nullptr): it mistakes the comparison with 0.
    friend auto operator<=>(const Route&, const Route&) = default;
};

}  // namespace pawl::server
