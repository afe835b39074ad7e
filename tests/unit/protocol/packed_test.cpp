// The packed forms give back every bit, and refuse what they cannot read.
#include "pawl/protocol/packed.hpp"

#include <bit>
#include <limits>
#include <random>

#include "helpers.hpp"
#include "journal/tick_record.hpp"
#include "packed/skimmer.hpp"
#include "packed/values.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/snapshot.hpp"
#include "support/schema_check.hpp"

namespace pawl::protocol {
namespace {

using Commands = std::vector<Command>;

Bytes dataOfUpdate(const Bytes& frame) {
    return std::get<wire::PackedUpdate>(
               wire::decodeServerMessage(ByteView(frame).subspan(framePrefixBytes)))
        .data;
}

wire::ClientMessage sentAs(const wire::Submit& submit) {
    const Bytes frame = wire::encodePackedFrame(submit);
    return decode<wire::ClientMessage>(ByteView(frame).subspan(framePrefixBytes), storedLimits);
}

Commands overTheWire(Tick tick, const Bytes& packed, RecentInputs& recent) {
    const wire::PackedTick one{7, false, packed};
    const auto messages =
        wire::unpack({dataOfUpdate(wire::encodePackedFrame(tick, {&one, 1}, {}))}, recent);
    return std::get<wire::TickUpdate>(messages.at(0)).commands;
}

/// On both sides of each limit of a short real and of an aim's grid.
std::vector<double> awkwardReals() {
    using Limits = std::numeric_limits<double>;
    std::vector<double> reals{Limits::quiet_NaN(), std::bit_cast<double>(0x7FF8'0000'0000'1234U)};
    for (const double size :
         {0.0, 1.0, 0.1, 0x1p-10, 0x1p-16, 0x1p-17, 0x1p-20, 0x1p-21, 32767.0, 32768.0, 32769.0,
          0x1p32 - 0x1p-20, 0x1p32, 0x1p36, 1e15, 1e30, Limits::denorm_min(), Limits::infinity()}) {
        reals.insert(reals.end(), {size, -size});
    }
    return reals;
}

/// Mostly what a game sends, and now and then anything.
Command randomInput(std::mt19937_64& random, PlayerId player, std::uint64_t& sequence) {
    static const std::vector<double> reals = awkwardReals();
    const auto rarely = [&] { return random() % 8 == 0; };
    const auto real = [&] {
        return rarely() ? reals[random() % reals.size()] : static_cast<double>(random() % 99) / 64;
    };
    sequence = rarely() ? random() >> random() % 64 : sequence + 1;
    Command command{{}, player, sequence};
    for (std::uint64_t count = rarely() ? random() % 19 : 1; count > 0; --count) {
        command.operations.emplace_back(
            rarely() ? SetControl{static_cast<std::uint32_t>(random()), static_cast<float>(real())}
                     : SetControl{0, 1, true});
    }
    SetInput input;
    if (rarely()) input.buttons = static_cast<std::uint32_t>(random());
    if (rarely()) input.presses = static_cast<std::uint32_t>(random());
    if (!rarely()) input.aim = Point{real(), real()};
    if (rarely()) input.data = Bytes(random() % 19, 0xA5);
    if (!rarely()) command.operations.emplace_back(input);
    if (rarely()) command.operations.emplace_back(input);
    return command;
}

TEST(Packed, EveryFieldOfEveryOperationComesBack) {
    const Commands commands{commandWithEveryField(), {}, {{BodyDef{}}, UINT32_MAX, UINT64_MAX}};
    const Bytes packed = packCommands(commands);
    EXPECT_TRUE(identical(unpackCommands(packed), commands));
    EXPECT_LT(packed.size(), encode(SealedTick{0, commands}).size());
    EXPECT_TRUE(unpackCommands(packCommands({})).empty());
}

TEST(Packed, EveryRealKeepsItsBits) {
    for (const double real : awkwardReals()) {
        const auto single = static_cast<float>(real);
        const Commands commands{{{ApplyImpulse{"a", {single, 1}, Point{real, -real}}}},
                                {{SetControl{0, single}, SetInput{.aim = Point{real, 0.5}}}}};
        EXPECT_TRUE(identical(unpackCommands(packCommands(commands)), commands)) << real;
    }
}

TEST(Packed, ASkimmerFindsTheRepliesBehindEitherFormOfATick) {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the same cases on every run.
    std::mt19937_64 random(20);
    std::array<std::uint64_t, 6> sequences{};
    RecentInputs written;
    wire::PackedSkimmer skimmer;
    for (Tick tick = 1; tick <= 3 * wire::maxPackedTicks; ++tick) {
        Commands commands;
        for (PlayerId player = 0; player < tick % sequences.size(); ++player) {
            commands.push_back(randomInput(random, player, sequences[player]));
        }
        const Bytes alone = packCommands(commands);
        const Bytes changes = packChanges(commands, tick, written);
        for (const Bytes* form : {&changes, &changes, &alone, &alone, &changes}) {
            const wire::PackedTick packed{random(), false, *form};
            const wire::Replies replies{{{.sequence = random(), .tick = tick - 1}}};
            const std::vector<wire::ServerMessage> expected{
                wire::TickUpdate{.tick = tick, .hash = packed.hash}, replies};
            const Bytes frame = wire::encodePackedFrame(tick, {&packed, 1}, replies.replies);
            ASSERT_TRUE(identical(skimmer.skim({dataOfUpdate(frame)}), expected)) << tick;
        }
    }
}

TEST(Packed, AReaderWhoStartsAtAnyTickFollowsTheChanges) {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the same cases on every run.
    std::mt19937_64 random(18);
    std::array<std::uint64_t, 6> sequences{};
    RecentInputs written;
    std::vector<RecentInputs> readers;
    for (Tick tick = 1; tick <= 80; ++tick) {
        Commands commands;
        for (PlayerId player = 0; player < sequences.size(); ++player) {
            // The later players pause for about as long as a change can reach.
            const Tick period = player < 3 ? 1 : RecentInputs::reachTicks + player - 4;
            for (auto count = tick % period == 0 ? 1 + random() % 2 : 0; count > 0; --count) {
                commands.push_back(randomInput(random, player, sequences[player]));
            }
        }
        const Bytes alone = packCommands(commands);
        const Bytes changes = packChanges(commands, tick, written);
        readers.emplace_back();
        for (Tick start = 0; start < tick; ++start) {
            const bool follows = tick - start > RecentInputs::reachTicks && !changes.empty();
            ASSERT_TRUE(
                identical(overTheWire(tick, follows ? changes : alone, readers[start]), commands))
                << "tick " << tick << " from " << start;
        }
    }
}

TEST(Packed, AChangeWithNothingBeforeItIsRefused) {
    RecentInputs written;
    const auto aims = [](std::uint64_t sequence) {
        return Commands{{{SetInput{.aim = Point{0.5, 0.25}}}, 1, sequence}};
    };
    packChanges(aims(1), 1, written);
    const Bytes change = packChanges(aims(2), 2, written);
    EXPECT_LE(change.size(), 3U);
    RecentInputs fresh;
    EXPECT_TRUE(refuses([&] { overTheWire(2, change, fresh); }, ErrorCode::corrupt, "no earlier"));
    EXPECT_TRUE(refuses([&] { unpackCommands(change); }, ErrorCode::corrupt, "no earlier"));
}

TEST(Packed, ASubmitIsPackedOnlyIfItIsInputAndComesBackWhole) {
    // NOLINTNEXTLINE(bugprone-random-generator-seed): the same cases on every run.
    std::mt19937_64 random(19);
    std::uint64_t sequence = 0;
    int packedCount = 0;
    for (int round = 0; round < 500; ++round) {
        const Command command = randomInput(random, 1, sequence);
        const wire::Submit submit{command.sequence, random() >> random() % 64, command.operations};
        const wire::ClientMessage sent = sentAs(submit);
        const auto* packed = std::get_if<wire::PackedSubmit>(&sent);
        packedCount += packed != nullptr ? 1 : 0;
        ASSERT_TRUE(
            identical(packed ? wire::unpack(*packed) : std::get<wire::Submit>(sent), submit));
    }
    EXPECT_GT(packedCount, 350);

    const auto isPacked = [](std::vector<Operation> operations) {
        return std::holds_alternative<wire::PackedSubmit>(sentAs({1, 0, std::move(operations)}));
    };
    EXPECT_TRUE(isPacked(std::vector<Operation>(16, SetControl{})));
    EXPECT_FALSE(isPacked(std::vector<Operation>(17, SetControl{})));
    EXPECT_TRUE(isPacked({SetInput{.data = Bytes(16)}}));
    EXPECT_FALSE(isPacked({SetInput{.data = Bytes(17)}}));
    EXPECT_FALSE(isPacked({BodyDef{}}));
    EXPECT_FALSE(isPacked({}));
}

TEST(Packed, AnUpdateHoldsUpToItsLimits) {
    const auto unpacked = [](std::size_t ticks, const std::vector<wire::Reply>& replies) {
        RecentInputs recent;
        const std::vector<wire::PackedTick> idle(ticks, {UINT64_MAX, true});
        return wire::unpack({dataOfUpdate(wire::encodePackedFrame(9, idle, replies))}, recent);
    };
    std::vector<wire::Reply> replies(wire::maxPackedReplies, {5, 8});
    replies[1] = {UINT64_MAX, 0, {}, INT32_MIN};
    replies[2] = {0, UINT64_MAX, {}, INT32_MAX};
    EXPECT_TRUE(wire::canPack(replies));
    const auto messages = unpacked(wire::maxPackedTicks, replies);
    ASSERT_EQ(messages.size(), 65U);
    EXPECT_TRUE(
        identical(messages[63], wire::ServerMessage(wire::TickUpdate{72, UINT64_MAX, {}, true})));
    EXPECT_TRUE(identical(std::get<wire::Replies>(messages[64]).replies, replies));

    replies.emplace_back();
    EXPECT_FALSE(wire::canPack(replies));
    EXPECT_FALSE(wire::canPack({{{1, 1, {.created = {{1, 1}}}}}}));
    EXPECT_FALSE(wire::canPack({{{1, 1, {ErrorCode::limit}}}}));
    EXPECT_TRUE(refuses([&] { unpacked(0, replies); }, ErrorCode::corrupt, "the most is 256"));
    EXPECT_TRUE(refuses([&] { unpacked(65, {}); }, ErrorCode::corrupt, "the most is 64"));
    RecentInputs recent;
    EXPECT_TRUE(refuses([&] { wire::unpack({Bytes(wire::maxPackedUpdateBytes + 1)}, recent); },
                        ErrorCode::corrupt, "the limit is 32768"));
}

// docs/packed.md shows these bytes.
TEST(Packed, TheFramesAreFlatBuffersWithTheDocumentedBits) {
    const Bytes frame = wire::encodePackedFrame(
        wire::Submit{3, 0, {SetControl{0, 1, true}, SetInput{.aim = Point{0.5, -0.25}}}});
    const Bytes body(frame.begin() + framePrefixBytes, frame.end());
    EXPECT_TRUE(verifiesAs("wire.fbs", "ClientMessage", body));
    EXPECT_EQ(std::get<wire::PackedSubmit>(wire::decodeClientMessage(body)).data,
              (Bytes{0x90, 0xAD, 0xBF, 0x5A, 0x48, 0x40}));

    const wire::PackedTick tick{1};
    const Bytes update = wire::encodePackedFrame(1, {&tick, 1}, {});
    EXPECT_TRUE(verifiesAs("wire.fbs", "ServerMessage",
                           Bytes(update.begin() + framePrefixBytes, update.end())));
}

TEST(Packed, BytesThatAreCutOrAddedAreRefusedAndFlippedOnesDoNoHarm) {
    const Bytes whole = packCommands(Commands{commandWithEveryField()});
    int refusedFlips = 0;
    for (std::size_t size = 1; size < whole.size(); size += 1 + size / 50) {
        ASSERT_TRUE(
            refuses([&] { unpackCommands(ByteView(whole).first(size)); }, ErrorCode::corrupt, ""));
        Bytes flipped = whole;
        flipped[size] ^= static_cast<std::uint8_t>(1U << size % 8);
        try {
            unpackCommands(flipped);
        } catch (const Error&) {
            ++refusedFlips;
        }
    }
    EXPECT_GT(refusedFlips, 0);
    Bytes longer = whole;
    longer.push_back(0);
    EXPECT_TRUE(refuses([&] { unpackCommands(longer); }, ErrorCode::corrupt, "other bytes"));
}

TEST(Packed, WhatALaterBuildAddedIsNamedAndMemoryIsBounded) {
    const auto read = [](std::initializer_list<std::uint64_t> numbers, std::size_t memoryBytes) {
        Packer out;
        for (const std::uint64_t number : numbers) out.number(number);
        const Bytes bytes = out.take();
        std::vector<Operation> operations;
        Unpacker(bytes, memoryBytes).value(operations);
        return operations.size();
    };
    constexpr std::size_t one = sizeof(Operation);
    EXPECT_EQ(read({1, 1, 0}, one), 1U);
    EXPECT_TRUE(refuses([&] { read({1, 1, 0}, one - 1); }, ErrorCode::limit, "memory"));
    EXPECT_TRUE(refuses([&] { read({1, 200}, one); }, ErrorCode::version, "union member 200"));
    EXPECT_TRUE(refuses([&] { read({1, 1, 3}, one); }, ErrorCode::version, "unknown field 1"));
    EXPECT_TRUE(refuses([&] { read({UINT32_MAX}, SIZE_MAX); }, ErrorCode::corrupt, "the most"));
}

TEST(Packed, AJournalsTickReadsTheSameInBothFormats) {
    const TickRecord tick{{UINT64_MAX, {commandWithEveryField()}, UINT64_MAX - 1},
                          {{.type = EventType::signal, .point = {0.1, 2}, .name = "blast"}},
                          {{{1, 2}, "crate"}},
                          Bytes{},
                          1};
    const Bytes packed = encodeRecord(tick);
    const Bytes released = wrapRecord(RecordKind::tick, encode(tick));
    EXPECT_TRUE(identical(decodeTickRecord(scanRecord(packed)), tick));
    EXPECT_TRUE(identical(decodeTickRecord(scanRecord(released)), tick));
    EXPECT_EQ(identifyFile(packed), FileType::journal);
    EXPECT_EQ(encodeRecord(TickRecord{{3600}}).size(), 35U);
}

TEST(Packed, OnlyJournalsNeedALaterBuild) {
    EXPECT_EQ(scanRecord(encodeRecord(TickRecord{})).version, 2);
    EXPECT_EQ(scanRecord(encodeRecord(Keyframe{})).version, 2);
    EXPECT_EQ(scanRecord(encodeSnapshot(World().image())).version, 1);
    EXPECT_EQ(scanRecord(encodeBundle({})).version, 1);
}

}  // namespace
}  // namespace pawl::protocol
