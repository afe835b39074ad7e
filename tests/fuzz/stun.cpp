// A datagram from anyone, into the STUN parser and ICE-lite. An input is that datagram.
#include "net/lane/stun.hpp"

#include <zlib.h>

#include "fuzz/support/target.hpp"
#include "net/lane/ice_lite.hpp"

namespace pawl::fuzz {
namespace {

namespace stun = server::stun;

struct SilentHost final : server::PathHost {
    void sendPacket(const server::Route& /*to*/, ByteView /*packet*/) override { fail(); }
    void prove(const server::Route& /*route*/) override { fail(); }
    void claim(const server::Route& /*route*/) override { fail(); }
    void deliver(ByteView /*datagram*/) override { fail(); }
    static void fail() { require(false, "without the password, a datagram has no effect"); }
};

void appendBigEndian(Bytes& bytes, std::uint64_t value) {
    for (const int shift : {24, 16, 8, 0})
        bytes.push_back(static_cast<std::uint8_t>(value >> shift));
}

}  // namespace

std::vector<Bytes> makeSeeds() {
    return {
        stun::Writer(stun::Type::request, {1}).username("0102030405060708:page").sign("a").finish(),
        stun::Writer(stun::Type::success, {2}).mappedAddress(Bytes(16, 3), 4).sign("a").finish(),
        stun::Writer(stun::Type::error, {1, 2, 3, 4, 5, 6, 7, 8}).finish()};
}

void mutate(Bytes& input, Mutator& mutator) {
    constexpr std::size_t headerBytes = 20;
    constexpr std::size_t fingerprintBytes = 8;
    mutator.scramble(input);
    if (input.size() < headerBytes + fingerprintBytes || mutator.percent(20)) return;
    input.resize(input.size() / 4 * 4);
    input[2] = static_cast<std::uint8_t>((input.size() - headerBytes) >> 8);
    input[3] = static_cast<std::uint8_t>(input.size() - headerBytes);
    input.resize(input.size() - fingerprintBytes);
    const auto sum = crc32_z(0, input.data(), input.size()) ^ 0x5354554EU;
    appendBigEndian(input, 0x80280004);
    appendBigEndian(input, sum);
}

void run(ByteView input) {
    SilentHost host;
    wire::LaneOffer offer{.id = {1, 2, 3, 4, 5, 6, 7, 8}};
    server::IceLite ice(offer, host);
    ice.receive({}, input);
    require(!ice.isReal({}), "one datagram proves no address");

    const auto message = stun::parse(input);
    require(message || !server::IceLite::laneOf(input), "only STUN names a lane");
    if (!message) return;
    require(message->covered.size() + message->integrity.size() < input.size(),
            "a signature lies within its message");
    // STUN allows no longer one, and with a signature it might not fit a message.
    const std::string_view username = message->username.substr(0, 512);
    const Bytes again =
        stun::Writer(message->type, message->transaction).username(username).sign("b").finish();
    const auto reread = stun::parse(again);
    require(reread && reread->transaction == message->transaction && reread->username == username &&
                reread->isSignedWith("b"),
            "what is written reads back");
}

}  // namespace pawl::fuzz
