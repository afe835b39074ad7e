// One lane, given datagrams that no lane would send.
#include "lane/datagram.hpp"
#include "simnet/lane/link.hpp"

namespace pawl::simnet {
namespace {

using protocol::Lane;

Bytes datagramOf(const protocol::lane::Header& header, std::uint64_t offset = 0,
                 std::size_t size = 0) {
    Bytes datagram;
    appendHeader(datagram, header);
    if (size > 0) protocol::lane::appendRange(datagram, {offset, streamBytes(offset, size)});
    return datagram;
}

/// How many bytes it makes new.
std::size_t give(Lane& lane, std::uint64_t offset, std::size_t size) {
    return lane.fromDatagram(datagramOf({.number = 1}, offset, size), 0).size();
}

TEST(LaneFormat, IsAsDocumented) {
    const Bytes datagram{0x00, 0xAC, 0x02, 0x07, 0x03, 0x02, 0x80, 0x01, 0x05, 0x02, 0xAA, 0xBB};
    const auto parsed =
        protocol::lane::parseDatagram(datagram).value_or(protocol::lane::Datagram{});
    EXPECT_EQ(parsed.header, (protocol::lane::Header{false, 300, {7, 3, 2}, 128}));
    ASSERT_EQ(parsed.ranges.size(), 1U);
    EXPECT_EQ(parsed.ranges[0].offset, 5U);
    Bytes again = datagramOf(parsed.header);
    appendRange(again, parsed.ranges[0]);
    EXPECT_EQ(again, datagram);
}

TEST(LaneBadPeer, MalformedDatagramsAreCountedAndChangeNothing) {
    Bytes cutShort = datagramOf({.number = 1}, 0, 10);
    cutShort.pop_back();
    const std::vector<Bytes> datagrams{
        {},
        cutShort,
        {2, 1, 0, 0, 0, 0},
        {0, 1, 0, 0, 0, 0, 0, 0},
        datagramOf({.number = 0}, 0, 10),
        datagramOf({.number = std::uint64_t{1} << 56U}, 0, 10),
        datagramOf({.number = 1, .receipt = {.newest = 1}}, 0, 10),
        datagramOf({.number = 1, .receipt = {.heldMillis = 256}}, 0, 10),
        datagramOf({.number = 1, .receipt = {.missing = 1U << 28U}}, 0, 10),
        datagramOf({.number = 1, .acknowledged = 1}, 0, 10),
        datagramOf({.number = 1}, 0, 1392)};
    Lane lane;
    for (const Bytes& datagram : datagrams) EXPECT_TRUE(lane.fromDatagram(datagram, 0).empty());
    EXPECT_EQ(lane.statistics().datagramsMalformed, datagrams.size());
    EXPECT_EQ(give(lane, 0, 1391), 1391U);
}

TEST(LaneBadPeer, CannotGetFarAheadOfTheStream) {
    Lane lane(0, 5000);
    std::uint64_t read = 5000;
    for (int count = 0; count < 100; ++count) read += give(lane, read, 1000);
    EXPECT_EQ(read, 5000 + protocol::maxLaneLeadBytes);
    EXPECT_TRUE(lane.fromStream(streamBytes(5000, 10)).empty());
    EXPECT_EQ(give(lane, read, 1000), 10U);
}

TEST(LaneBadPeer, CannotMakeItReadOrHoldBytesWhileItIsNotReading) {
    Lane lane;
    lane.setReading(false);
    EXPECT_EQ(give(lane, 0, 10), 0U);
    EXPECT_EQ(give(lane, 10, 10), 0U);
    lane.setReading(true);
    EXPECT_EQ(give(lane, 0, 10), 10U);
}

TEST(LaneBadPeer, CannotPileUpBytesBehindAGap) {
    for (const std::size_t size : {1U, 1024U}) {
        Lane lane;
        for (std::size_t index = 0; index < 200; ++index) give(lane, 1 + index * size, size);
        EXPECT_EQ(lane.fromStream(streamBytes(0, 1)).size(), size == 1 ? 1 + 128U : 1 + 32768U);
    }
}

TEST(LaneBadPeer, GetsFewAnswersToAFloodOfProbes) {
    Lane lane;
    lane.setPathUp(true);
    std::uint64_t number = 0;
    for (Micros now = 0; now < seconds; now += 100) {
        EXPECT_TRUE(lane.fromDatagram(datagramOf({true, ++number}), now).empty());
        while (const auto answer = lane.nextDatagram(now)) EXPECT_LT(answer->size(), 16U);
    }
    EXPECT_NEAR(static_cast<double>(lane.statistics().datagramsSent), 52, 2);
}

}  // namespace
}  // namespace pawl::simnet
