#include <cmath>

#include "helpers.hpp"

namespace pawl::protocol {
namespace {

std::string toUtf16(std::u16string_view text, bool bigEndian) {
    std::string bytes;
    for (const char16_t unit : text) {
        bytes += static_cast<char>(bigEndian ? unit >> 8 : unit);
        bytes += static_cast<char>(bigEndian ? unit : unit >> 8);
    }
    return bytes;
}

/// Each command as JSON, or each error, from text that arrives in pieces.
std::vector<std::string> readLines(std::string_view text, std::size_t pieceBytes) {
    CommandLineReader reader("in");
    std::vector<std::string> found;
    for (std::size_t at = 0; at < text.size() + pieceBytes; at += pieceBytes) {
        at < text.size() ? reader.feed(text.substr(at, pieceBytes)) : reader.finish();
        for (bool more = true; more;) {
            try {
                const std::optional<CommandRequest> request = reader.next();
                more = request.has_value();
                if (request) {
                    found.push_back(commandJson(request->tick.value_or(0), request->command));
                }
            } catch (const Error& error) {
                found.emplace_back(error.what());
            }
        }
    }
    return found;
}

TEST(Json, EveryFieldOfEveryCommandReadsBack) {
    const Command command = commandWithEveryField();
    const Scene scene = readScene("{\"script\": [" + commandJson(9, command) + "]}", "s");
    ASSERT_EQ(scene.script.size(), 1U);
    EXPECT_EQ(scene.script[0].tick, 9U);
    EXPECT_TRUE(identical(scene.script[0].command, command)) << toJson(scene.script[0].command);
}

TEST(Json, GameDataIsAPlainObjectInScenesAndRecords) {
    const auto sceneWith = [](const std::string& data) {
        return readScene(R"({"bodies": [{"name": "a", "tag": "bullet", "data": )" + data + "}]}",
                         "s");
    };
    const std::string data =
        R"({"alive": true, "from": [1, 2], "health": 3, "name": "x", "speed": 2.0})";
    const World world = makeWorld(sceneWith(data));
    EXPECT_EQ(world.datum(Id{0, 1}, "health").integer, 3);
    EXPECT_EQ(world.datum(Id{0, 1}, "speed").real, 2);
    EXPECT_NE(RecordWriter().takeJson(world).find(R"("tag": "bullet", "data": )" + data),
              std::string::npos);
    EXPECT_NE(RecordWriter().takeText(world).find("tag bullet, data (alive yes"),
              std::string::npos);
    for (const auto& [bad, words] : {std::pair{"[1]", "must be an object"},
                                     {R"({"a": {}})", "\"data.a\" must be true, false"},
                                     {R"({"a": 1, "a": 2})", "\"data.a\" is given twice"},
                                     {R"({"": 1})", "from 1 to 64 bytes"},
                                     {R"({"a": 9223372036854775808})", "to 9223372036854775807"}}) {
        const std::string text = bad;
        EXPECT_TRUE(refuses([&] { sceneWith(text); }, ErrorCode::invalid, words));
    }
}

TEST(Json, NumbersAndTextPrintExactly) {
    EXPECT_EQ(toJson(0.1F), "0.10000000149011612");
    EXPECT_EQ(toJson(Point{-0.0, 0.1}), "[-0.0, 0.1]");
    EXPECT_EQ(toJson(Vec2{infinity, -infinity}), R"(["inf", "-inf"])");
    EXPECT_EQ(toJson(~std::uint64_t{0}), "18446744073709551615");
    EXPECT_EQ(toJson("\x1B[2J\\\xC2\x9B\xFF\xC3\xA9"), "\"\\u001b[2J\\\\\\u009b\\ufffd\xC3\xA9\"");
    EXPECT_EQ(toJson(Bytes{'h', 'i'}), "\"hi\"");
    EXPECT_EQ(toJson(Bytes{0, 255}), "[0, 255]");
    EXPECT_EQ(readJson<std::uint64_t>("18446744073709551615", "n"), ~std::uint64_t{0});
    EXPECT_EQ(readJson<std::int32_t>("-2147483648.0", "n"),
              std::numeric_limits<std::int32_t>::min());
    EXPECT_TRUE(std::signbit(readJson<float>("-0", "n")));
    EXPECT_EQ(readJson<JointSettings>(R"({"lower": -Infinity})", "n").lower, -infinity);
}

TEST(Scene, ReadsTheSameHoweverItWasSaved) {
    const std::string plain =
        "{\"substeps\": 2, \"bodies\": [{\"name\": \"\xC3\xA9\xF0\x9F\x8E\xB2//,]\", \"type\": "
        "\"static\"}]}";
    const std::u16string wide =
        u"{\"substeps\": 2,\r\n\"bodies\": [{\"name\": \"\u00E9\U0001F3B2//,]\", \"type\": "
        u"\"static\"}]}";
    const Scene expected = readScene(plain, "s");
    for (const std::string& text :
         {"\xEF\xBB\xBF" + plain, toUtf16(u"\uFEFF" + wide, false), toUtf16(u"\uFEFF" + wide, true),
          toUtf16(wide, false), toUtf16(wide, true), "// it's \"mine\"\r\n\r\n" + plain + " # end",
          replaced(plain, "}]}", ", /* a, b */}, // c\n],}"), replaced(plain, "static", "STATIC"),
          replaced(plain, "2", "2.0"), replaced(plain, "2", "2, \"gravity\": null")}) {
        const Scene scene = readScene(text, "s");
        EXPECT_EQ(scene.settings, expected.settings) << text;
        EXPECT_TRUE(identical(scene.setup, expected.setup)) << text;
    }
}

TEST(Scene, BrokenUtf16IsRefusedExceptInAComment) {
    for (const char16_t half : {u'\xD83C', u'\xDFB2'}) {
        const auto sceneWith = [half](const char16_t* before, const char16_t* after) {
            return toUtf16(u"/* \U0001F3B2 */" + std::u16string(before) + half + after, false);
        };
        const Scene scene =
            readScene(sceneWith(u"//", u"\n{\"bodies\": [{\"name\": \"\U0001F3B2\"}]}"), "s");
        EXPECT_EQ(std::get<BodyDef>(scene.setup.at(0)).name, "\xF0\x9F\x8E\xB2");
        EXPECT_TRUE(refuses([&] { readScene(sceneWith(u"\n{\"$schema\": \"", u"\"}"), "s"); },
                            ErrorCode::invalid, "s:2: this is not UTF-8 or UTF-16"));
    }
}

TEST(Scene, AnErrorNamesTheLineTheEntityAndTheCause) {
    struct Case {
        std::string from, to;
        ErrorCode code;
        std::string message;
    };
    using enum ErrorCode;
    const std::vector<Case> cases{
        {"break_force", "brake_force", invalid,
         R"(s:4: joint "rope": unknown field "brake_force" (did you mean "break_force"?))"},
        {"distance", "distanse", invalid,
         R"(s:4: joint "rope": unknown type "distanse" (did you mean "distance"?))"},
        {R"("type": "distance", )", "", invalid, R"(s:4: joint "rope": "type" is missing)"},
        {"[50, 1]", "[50, 1], \"loop\": true", invalid,
         R"(s:2: bodies[0]: shapes[0]: a box has no "loop")"},
        {": 30", ": 30,\n\"break_force\": 31\n", invalid,
         R"(s:5: joint "rope": "break_force" is given twice, first on line 4)"},
        {": 30", ": 30,5", invalid, "write decimals with a point"},
        {"[0.5, 0.5]", "[0,5, 0,5]", invalid,
         R"(s:3: body "crate": shapes[0]: "half_extents" must be [x, y], with a point)"},
        {"[0, 8]", "[0,05, 8]", invalid, "write decimals with a point"},
        {"[0, 8]", "[0 8]", invalid, "or a comma"},
        {"[0, 8]", "[0;8]", invalid, "put commas between items"},
        {": 30", ": .5", invalid, "a number starts with a digit"},
        {"-5", "\u22125", invalid, "write a plain minus sign"},
        {": 30", ":\u00A030", invalid, "this is a no-break space"},
        {"{", std::string("\0\0\0{", 4), invalid, "this is not UTF-8 or UTF-16"},
        {": 30", ": \"30\"", invalid, "without quotes"},
        {": 30", ": -1", outOfRange,
         R"("break_force" is -1, but must be from 0 to 1e+15, or "inf")"},
        {": 30", ": 1e40", outOfRange, R"("break_force" is 1e+40)"},
        {": 30", ": NaN", outOfRange, R"("break_force" is "nan")"},
        {": 30", ": 1e999", invalid, "the number is too large"},
        {"\"tick\": 5", "\"tick\": -5", invalid, R"(s:5: script[0]: "tick" must be from 0 to)"},
        {"\"tick\": 5", "\"tick\": 5.5", invalid, "must be a whole number, not 5.5"},
        {"\"tick\": 5, ", "", invalid, R"(s:5: script[0]: "tick" is missing)"},
        {"apply_impulse", "impulse_apply", invalid,
         R"(unknown op "impulse_apply"; use create_body)"},
        {"rope", std::string(65, 'r'), limit, R"("name" has 65 bytes, and the limit is 64)"},
        {"rope", "caf\xE9", invalid, "s:4: this is not UTF-8"},
        {"[1, 0]}]}", "[1, 0]}", invalid, "the bracket on line 5 is still open"},
        {"[1, 0]}]}", "[1, 0]}]} /*", invalid, "s:6: a /* comment is never closed"},
        {"[0, 8]", "[,]", invalid, "s:4: invalid JSON"},
        {": 30", ": }", invalid, "a value is missing"},
        {": 30", " 30", invalid, "expected a colon after the key"},
        {": 30", ": 30 \"lower\": 1", invalid, "expected '}' or a comma"},
        {": 30", ": 30, [1]", invalid, "expected a key in double quotes"},
        {": 30", ": 30.", invalid, "a number needs a digit after"},
        {": 30", ": True", invalid, "true, false and null in lower case"},
        {"rope", "ro\npe", invalid, "close text on the line where it starts"},
        {"rope", "ro\tpe", invalid, "this text has a control character"},
        {"rope", "C:\\\u00E9", invalid, "write a backslash in text as"},
        {"[1, 0]}]}", "[1, 0]}]} 7", invalid, "more follows the end of the object"},
        {"[0, 8]", std::string(100'000, '['), limit, "nested deeper than the limit of 32"},
        // The world's own refusals.
        {R"(b": "crate")", R"(b": "crat")", notFound,
         R"(s:4: joint "rope": there is no body "crat" (did you mean "crate"?))"},
        {"[50, 1]", "[0, 0]", invalid, "s:2: bodies[0]: "},
    };
    for (const Case& each : cases) {
        const std::string text = replaced(crateScene, each.from, each.to);
        EXPECT_TRUE(refuses([&] { makeWorld(readScene(text, "s")); }, each.code, each.message))
            << each.message;
    }
    EXPECT_TRUE(refuses([] { readScene(" ", "s"); }, invalid, "s:1: there is no JSON here"));
    EXPECT_TRUE(refuses([] { readScene("[]", "s"); }, invalid, "must be an object"));
}

TEST(Scene, ScriptIsSortedAndItsRangesAreLeftToTheWorld) {
    const Scene scene =
        readScene(replaced(replaced(crateScene, "24", "2"), "[1, 0]", "[1e20, 0]"), "s");
    ASSERT_EQ(scene.script.size(), 2U);
    EXPECT_EQ(scene.script[0].line, 6U);
    EXPECT_EQ(makeWorld(scene).advance(commandsAt(scene, 2)).outcomes.at(0).code,
              ErrorCode::outOfRange);
}

TEST(CommandLines, ReadTheSameInAnyPiecesAndEncoding) {
    const std::string text =
        "// note\r\n\r\n{\"op\": \"Destroy_Body\", \"body\": [1, 2], \"tick\": 3},\r\n/* a\rb */\r"
        "{\"op\": \"destroy_body\", \"bodyy\": \"a\"}\n"
        "{\"op\": \"batch\", \"commands\": [{\"op\": \"destroy_joint\", \"joint\": \"a\"}, "
        "{\"op\": \"destroy_part\", \"part\": \"b\"}]}";
    const std::vector<std::string> expected{
        R"({"tick": 3, "op": "destroy_body", "body": [1, 2]})",
        R"(in:6: unknown field "bodyy" (did you mean "body"?))",
        R"({"tick": 0, "op": "batch", "commands": [{"op": "destroy_joint", "joint": "a"}, {"op": "destroy_part", "part": "b"}]})"};
    const std::u16string wide = u"\uFEFF" + std::u16string(text.begin(), text.end());
    for (const std::string& bytes :
         {text, "\xEF\xBB\xBF" + text, toUtf16(wide, false), toUtf16(wide, true)}) {
        EXPECT_EQ(readLines(bytes, 1), expected);
        EXPECT_EQ(readLines(bytes, 4096), expected);
    }
}

TEST(CommandLines, ALineThatIsTooLongIsRefusedOnceAndPassed) {
    const std::vector<std::string> found =
        readLines(std::string(maxCommandLineBytes + (1 << 20), 'x') +
                      "\n{\"op\": \"destroy_body\", \"body\": \"a\"}\n{}",
                  1 << 18);
    ASSERT_EQ(found.size(), 3U);
    EXPECT_TRUE(found[0].starts_with("in:1: the line is longer than the limit")) << found[0];
    EXPECT_EQ(found[1], R"({"tick": 0, "op": "destroy_body", "body": "a"})");
    EXPECT_TRUE(found[2].starts_with("in:3: \"op\" is missing")) << found[2];
}

TEST(Records, ListNamedThingsAndEachEventOnce) {
    const Scene scene = readScene(crateScene, "s");
    World world = makeWorld(scene);
    RecordWriter writer;
    EXPECT_EQ(
        writer.takeJson(world),
        R"({"tick": 0, "hash": ")" + hashText(world.hash()) +
            R"(", "misuse": 0, "counts": {"bodies": 2, "joints": 1}, "bodies": {"crate": )"
            R"({"position": [0, 3], "angle": 0, "velocity": [0, 0], "spin": 0, "awake": true}}, )"
            R"("joints": {"rope": {"force": 0, "torque": 0, "linear_separation": 0, )"
            R"("angular_separation": 0, "impulse": [0, 0]}}, "events": []})");
    while (world.tick() < 8) {
        writer.addEvents(world, world.advance(commandsAt(scene, world.tick())).events);
    }
    const std::string event = R"("events": [{"tick": 6, "type": "joint_break", "joint": "rope")";
    EXPECT_NE(writer.takeJson(world).find(event), std::string::npos);
    EXPECT_TRUE(writer.takeJson(world).ends_with(R"("joints": {}, "events": []})"));
}

TEST(SceneJson, KeepsTheTagAndDataOfABodyThatHasShapes) {
    const Scene scene =
        readScene(R"({"bodies": [{"name": "shot", "tag": "bullet", "data": {"power": 3},
                                                  "shapes": [{"type": "circle", "radius": 1}]}]})",
                  "scene");
    const World world = makeWorld(readScene(sceneJson(scene), "converted"));
    const Id shot = world.body("shot").id;
    EXPECT_EQ(world.tag(shot), "bullet");
    EXPECT_EQ(world.datum(shot, "power").integer, 3);
}

}  // namespace
}  // namespace pawl::protocol
