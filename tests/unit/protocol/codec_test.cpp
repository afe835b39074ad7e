#include "pawl/protocol/codec.hpp"

#include <cmath>
#include <cstring>

#include "helpers.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/journal.hpp"
#include "snapshot/packed_image.hpp"
#include "support/schema_check.hpp"

namespace pawl::protocol {
namespace {

void fill(const TypeInfo& type, void* value, int& seed) {
    const double fraction = 1.0 / (++seed % 89 + 3);
    const auto put = [value](auto content) { std::memcpy(value, &content, sizeof content); };
    if (&type == &typeOf<Ref>()) {
        *static_cast<Ref*>(value) = seed % 2 == 0 ? Ref(Id{1, 2}) : Ref("caf\xC3\xA9");
        return;
    }
    if (&type == &typeOf<ShapeDef>()) {
        // JSON takes only the fields of the shape's own type.
        *static_cast<ShapeDef*>(value) = {.type = ShapeType::chain,
                                          .vertices = {{1, 2}, {3, 0.1F}},
                                          .loop = true,
                                          .twoSided = true,
                                          .friction = 0,
                                          .mask = 0,
                                          .group = -3};
        return;
    }
    if (&type == &typeOf<GameData>()) {
        // Each takes only one value.
        *static_cast<GameData*>(value) = {{.key = "a \"key\"", .boolean = false},
                                          {.key = "least", .integer = INT64_MIN},
                                          {.key = "most", .integer = INT64_MAX},
                                          {.key = "zero", .integer = 0},
                                          {.key = "whole", .real = 3},
                                          {.key = "huge", .real = 1e300},
                                          {.key = "long", .real = 123456789012345680000.0},
                                          {.key = "minus", .real = -0.0},
                                          {.key = "empty", .text = ""},
                                          {.key = "id", .id = Id{}},
                                          {.key = "erased"}};
        return;
    }
    switch (type.kind) {
        case Kind::boolean:
            return put(!*static_cast<bool*>(value));
        case Kind::signedInteger:
        case Kind::unsignedInteger:
            std::memset(value, 0, type.size);
            return put(static_cast<std::uint8_t>(seed % 9 + 2));
        case Kind::enumeration:
            return put(static_cast<std::uint8_t>(type.names.size() - 1));
        case Kind::real:
            return type.size == sizeof(float) ? put(static_cast<float>(fraction)) : put(fraction);
        case Kind::vec2:
            return put(Vec2{-0.0F, static_cast<float>(fraction)});
        case Kind::point:
            return put(Point{fraction, -0.0});
        case Kind::id:
            return put(Id{3, 4});
        case Kind::text:
            *static_cast<std::string*>(value) = "a \"name\"\n";
            return;
        case Kind::table:
            for (const FieldInfo& field : type.fields) {
                fill(*field.type, field.in(value), seed);
                if (field.type->kind == Kind::text && field.maxSize == 1)
                    *static_cast<std::string*>(field.in(value)) = "#";
            }
            return;
        default:
            return fill(*type.inner[0], type.reset(value, 1), seed);
    }
}

// Types as a later build might send them.
enum class WiderRole : std::uint8_t { spectator, player, admin, referee };
constexpr auto namesOf(WiderRole /*tag*/) {
    return nameList("spectator", "player", "admin", "referee");
}

struct LaterJoin {
    WiderRole role = WiderRole::player;
    std::string added{};
    static constexpr auto fields() {
        return fieldList(field(3, "role", &LaterJoin::role), field(9, "added", &LaterJoin::added));
    }
};

struct RawUnion {
    std::uint8_t tag = 0;
    Optional<Join> member{};
    static constexpr auto fields() {
        return fieldList(field(0, "tag", &RawUnion::tag), field(1, "member", &RawUnion::member));
    }
};

struct WrongLeave {
    std::int32_t player = 0;
    bool forget = true;
    static constexpr auto fields() {
        return fieldList(field(0, "player", &WrongLeave::player),
                         field(2, "forget", &WrongLeave::forget));
    }
};

struct Texts {
    std::vector<std::string> items{};
    static constexpr auto fields() { return fieldList(field(0, "items", &Texts::items)); }
};

TEST(Schema, MatchesTheFieldLists) {
    EXPECT_EQ(schemaMismatches("files.fbs", "Keyframe", typeOf<Keyframe>()), "");
    EXPECT_EQ(schemaMismatches("files.fbs", "TickRecord", typeOf<TickRecord>()), "");
    EXPECT_EQ(schemaMismatches("files.fbs", "DesyncBundle", typeOf<DesyncBundle>()), "");
    EXPECT_EQ(schemaMismatches("files.fbs", "PackedImage", typeOf<PackedImage>()), "");
    EXPECT_EQ(schemaMismatches("results.fbs", "Outcome", typeOf<Outcome>()), "");
    EXPECT_EQ(schemaMismatches("results.fbs", "GameMessage", typeOf<GameMessage>()), "");
}

TEST(Schema, CheckSeesAWrongTypeIdAndDefault) {
    EXPECT_EQ(schemaMismatches("commands.fbs", "Leave", typeOf<WrongLeave>()),
              "Leave.player: the schema has uint, and C++ int\n"
              "Leave.forget: the id differs\n"
              "Leave.forget: the default differs\n");
}

TEST(Codec, RoundTripsEveryFieldInBytesThatFlatBuffersAccepts) {
    const Command command = commandWithEveryField();
    const Bytes bytes = encode(command);
    EXPECT_TRUE(identical(decode<Command>(bytes), command));
    EXPECT_FALSE(identical(Command{}, command));
    EXPECT_TRUE(verifiesAs("commands.fbs", "Command", bytes));
}

TEST(Codec, ReadsWhatFlatBuffersBuilt) {
    const Bytes bytes =
        buildWithFlatBuffers("commands.fbs", "Command", R"({sequence: 7, operations: [
        {value_type: "BodyDef", value: {name: "crate", settings: {type: "dynamic", position: {x: 1, y: 2}},
                                        shapes: [{type: "box", half_extents: {x: 3, y: 4}}]}}]})");
    const Command expected{
        {BodyDef{.name = "crate",
                 .settings = {.type = BodyType::dynamic, .position = Point{1, 2}},
                 .shapes = {{.type = ShapeType::box, .halfExtents = {3, 4}}}}},
        hostPlayer,
        7};
    EXPECT_TRUE(identical(decode<Command>(bytes), expected));
}

TEST(Codec, KeepsNegativeZeroAndTellsEmptyFromAbsent) {
    EXPECT_TRUE(std::signbit(decode<ApplyTorque>(encode(ApplyTorque{"a", -0.0F})).torque));
    EXPECT_TRUE(decode<SetBody>(encode(SetBody{.shapes = std::vector<ShapeDef>()})).shapes);
    EXPECT_FALSE(decode<SetBody>(encode(SetBody{})).shapes);
}

TEST(Codec, PassesOverLaterFieldsAndRefusesLaterValues) {
    EXPECT_EQ(decode<Join>(encode(LaterJoin{WiderRole::admin, "new"})).role, Role::admin);
    EXPECT_TRUE(refuses([] { decode<Join>(encode(LaterJoin{WiderRole::referee})); },
                        ErrorCode::version, "role: unknown enum value 3"));
    EXPECT_TRUE(refuses([] { decode<Operation>(encode(RawUnion{200, Join{}})); },
                        ErrorCode::version, "unknown union type 200"));
}

TEST(Codec, RefusesHalfAUnion) {
    EXPECT_TRUE(
        refuses([] { decode<Operation>(encode(RawUnion{1})); }, ErrorCode::corrupt, "no value"));
    EXPECT_TRUE(refuses([] { decode<Operation>(encode(RawUnion{0, Join{}})); }, ErrorCode::corrupt,
                        "no type"));
}

TEST(Codec, BoundsSizesAndMemory) {
    const Bytes bytes = encode(Command{{DestroyBody{}, DestroyBody{std::string(65, 'x')}}});
    EXPECT_TRUE(refuses([&] { decode<Command>(bytes); }, ErrorCode::limit,
                        "operations[1].body.name: its size is 65, and the limit is 64"));
    EXPECT_EQ(decode<Command>(bytes, {.checkMaxSize = false}).operations.size(), 2U);
    EXPECT_TRUE(refuses([&] { decode<Command>(bytes, {.maxMemoryBytes = sizeof(Operation)}); },
                        ErrorCode::limit, "bytes to hold"));
}

TEST(Codec, RefusesAmplificationThroughSharedOffsets) {
    constexpr std::uint32_t users = 1000;
    // The root offset, a vtable, the table, and a vector whose items are all one long string.
    std::vector<std::uint32_t> words{12, 0x0008'0006, 4, 8, 4, users};
    for (std::uint32_t i = 0; i < users; ++i) {
        words.push_back(4 * (users - i));
    }
    words.push_back(4000);
    words.resize(words.size() + 1001);
    const ByteView bytes(reinterpret_cast<const std::uint8_t*>(words.data()), 4 * words.size());
    EXPECT_TRUE(refuses([&] { decode<Texts>(bytes); }, ErrorCode::limit, "shared offsets"));
    words[5] = 3;
    EXPECT_EQ(decode<Texts>(bytes).items.at(2).size(), 4000U);
}

TEST(Codec, ThrowsOnlyErrorWhicheverByteIsWrong) {
    Command command = commandWithEveryField();
    command.operations.resize(5);
    const Bytes good = encode(command);
    std::size_t refused = 0;
    for (std::size_t at = 0; at < good.size(); ++at) {
        Bytes changed = good;
        changed[at] ^= 0x84;
        for (const Bytes& bad : {changed, Bytes(good.data(), good.data() + at)}) {
            try {
                decode<Command>(bad);
            } catch (const Error&) {
                ++refused;
            }
        }
    }
    EXPECT_GT(refused, good.size());
}

TEST(FrameReader, JoinsFramesFromSingleBytes) {
    FrameReader reader(100);
    std::vector<Tick> ticks;
    for (const Tick tick : {7, 0, 9}) {
        for (const std::uint8_t byte : encodeFrame(SealedTick{tick})) {
            reader.feed({&byte, 1});
            while (const std::optional<ByteView> frame = reader.next()) {
                ticks.push_back(decode<SealedTick>(*frame).tick);
            }
        }
    }
    EXPECT_EQ(ticks, (std::vector<Tick>{7, 0, 9}));
    EXPECT_EQ(reader.bufferedBytes(), 0U);
    reader.feed(Bytes{101, 0, 0, 0});
    EXPECT_TRUE(refuses([&] { reader.next(); }, ErrorCode::limit, "101 bytes"));
}

}  // namespace

Command commandWithEveryField() {
    Command command{{}, 5, 6};
    const TypeInfo& type = typeOf<Operation>();
    int seed = 0;
    for (std::size_t index = 0; index < type.inner.size(); ++index) {
        fill(*type.inner[index], type.reset(&command.operations.emplace_back(), index), seed);
    }
    return command;
}

}  // namespace pawl::protocol
