#include "net/lane/stun.hpp"

#include <gtest/gtest.h>

namespace pawl::server::stun {
namespace {

Bytes fromHex(const std::string& text) {
    Bytes bytes;
    for (std::size_t at = 0; at < text.size(); at += 2)
        bytes.push_back(static_cast<std::uint8_t>(std::stoi(text.substr(at, 2), nullptr, 16)));
    return bytes;
}

// The samples are those of RFC 5769.
constexpr std::string_view samplePassword = "VOkJxbRl1RmTxUk/WvJxBt";

Bytes sampleRequest() {
    return fromHex(
        "000100582112a442b7e7a701bc34d686fa87dfae802200105354554e207465737420636c69656e74"
        "002400046e0001ff80290008932ff9b151263b36000600096576746a3a68367659202020"
        "000800149aeaa70cbfd8cb56781ef2b5b2d3f249c1b571a280280004e57a3bcf");
}

TEST(Stun, ReadsTheSampleRequest) {
    const Bytes request = sampleRequest();
    const Message message = parse(request).value_or(Message{});
    EXPECT_EQ(message.type, Type::request);
    EXPECT_EQ(message.username, "evtj:h6vY");
    EXPECT_EQ(message.receiver(), "evtj");
    EXPECT_TRUE(message.isSignedWith(samplePassword));
    EXPECT_FALSE(message.isSignedWith("VOkJxbRl1RmTxUk/WvJxBu"));
}

TEST(Stun, RefusesAnyChangedBitAndAnyOtherLength) {
    const Bytes request = sampleRequest();
    for (std::size_t bit = 0; bit < 8 * request.size(); ++bit) {
        Bytes changed = request;
        changed[bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
        EXPECT_FALSE(parse(changed)) << bit;
    }
    for (std::size_t size = 0; size < request.size() + 9; ++size) {
        Bytes resized = request;
        resized.resize(size);
        EXPECT_EQ(parse(resized).has_value(), size == request.size()) << size;
    }
}

TEST(Stun, MasksAddressesAsTheSampleResponsesDo) {
    const Bytes request = sampleRequest();
    const Transaction transaction = parse(request).value_or(Message{}).transaction;
    const auto attributeFor = [&](const std::string& address) {
        const Bytes response =
            Writer(Type::success, transaction).mappedAddress(fromHex(address), 32853).finish();
        return Bytes(response.begin() + 20, response.end() - 8);
    };
    EXPECT_EQ(attributeFor("c0000201"), fromHex("002000080001a147e112a643"));
    EXPECT_EQ(attributeFor("20010db8123456780011223344556677"),
              fromHex("002000140002a1470113a9faa5d3f179bc25f4b5bed2b9d9"));
}

TEST(Stun, TrustsOnlyWhatIsSigned) {
    const Bytes late = Writer(Type::request, {}).username("a:b").sign("p").username("c:d").finish();
    const Message message = parse(late).value_or(Message{});
    EXPECT_EQ(message.username, "a:b");
    EXPECT_TRUE(message.isSignedWith("p"));

    const Bytes bare = Writer(Type::request, {}).username("a:b").finish();
    EXPECT_TRUE(parse(bare));
    EXPECT_FALSE(parse(bare).value_or(Message{}).isSignedWith(""));
}

}  // namespace
}  // namespace pawl::server::stun
