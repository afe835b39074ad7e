// Tiled maps. An input is a map, a tileset and a template, with a form feed between each two.
#include <algorithm>
#include <charconv>

#include "fuzz/support/target.hpp"
#include "fuzz/support/worlds.hpp"
#include "pawl/tiled/scene.hpp"

namespace pawl::fuzz {
namespace {

using namespace protocol;

constexpr char betweenFiles = '\f';

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (const char each : text) {
        if (each == separator) {
            parts.emplace_back();
        } else {
            parts.back() += each;
        }
    }
    return parts;
}

/// Replaces the next run of these characters after a random place.
void changeRun(std::string& text, std::string_view characters, Mutator& mutator,
               const std::function<std::string(const std::string&)>& change) {
    const std::size_t inside = text.find_first_of(characters, mutator.below(text.size()));
    if (inside == std::string::npos) return;
    const std::size_t begin = text.find_last_not_of(characters, inside) + 1;
    const std::size_t size = text.find_first_not_of(characters, inside) - begin;
    text.replace(begin, size, change(text.substr(begin, size)));
}

std::string changedNumber(const std::string& digits, Mutator& mutator) {
    std::uint32_t whole = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), whole);
    if (mutator.percent(30)) return toJson(mutator.changedReal(whole));
    if (mutator.percent(30))
        return toJson(whole ^ static_cast<std::uint32_t>(mutator.below(16) << 28U));
    return toJson(static_cast<std::uint32_t>(mutator.below(40)));
}

std::string anyWord(Mutator& mutator) {
    constexpr auto words = nameList(
        "ellipse", "capsule", "point", "polygon", "polyline", "text", "chunk", "chunks", "group",
        "class", "list", "item", "object", "template", "source", "gid", "rotation", "offsetx",
        "parallaxx", "infinite", "tileoffset", "collides", "sensor", "fluid", "character",
        "one_way", "joint", "body_a", "revolute", "dynamic", "kinematic", "true", "false", "zstd",
        "gzip", "csv", "base64", "tag", "velocity", "properties", "tiles", "image", "width", "x");
    return std::string(mutator.oneOf(words));
}

void requireOneLine(std::string_view message) {
    require(std::ranges::none_of(message, [](char each) { return each >= 0 && each < ' '; }),
            "a message is one line of plain text: " + toJson(message));
}

}  // namespace

std::vector<Bytes> makeSeeds() {
    const auto file = [](std::string_view extension) {
        return filesIn("tests/fuzz/maps", extension).at(0);
    };
    std::vector<Bytes> seeds;
    for (const char* map : {".tmx", ".tmj"}) {
        for (const char* tileset : {".tsx", ".tsj"}) {
            Bytes& seed = seeds.emplace_back(file(map));
            for (const Bytes& more : {file(tileset), file(".tx")}) {
                seed.push_back(betweenFiles);
                seed.insert(seed.end(), more.begin(), more.end());
            }
        }
    }
    constexpr std::string_view infinite =
        R"(<map infinite="1" width="2" height="2" tilewidth="8" tileheight="8">
<tileset firstgid="1" tilewidth="40" tileheight="24" objectalignment="center" fillmode="preserve-aspect-fit">
<tileoffset x="2" y="3"/>
<tile id="1"><image width="40" height="24"/></tile>
<tile id="2"><image width="8" height="8"/></tile>
</tileset>
<layer><data encoding="csv">
<chunk x="-2" y="0" width="2" height="1">2,3</chunk>
<chunk x="4" y="2" width="1" height="2">3,0</chunk>
</data></layer>
<objectgroup><object gid="2" x="1" y="2" width="9" height="30"><properties>
<property name="fluid" type="class"><properties><property name="drag" value="2"/></properties></property>
<property name="loot" type="list"><item type="int" value="1"/><item type="list"/></property>
</properties></object></objectgroup>
</map>)";
    seeds.emplace_back(infinite.begin(), infinite.end());
    return seeds;
}

void mutate(Bytes& input, Mutator& mutator) {
    std::string text(asText(input));
    if (text.empty() || mutator.percent(10)) return mutator.scramble(input);
    if (mutator.percent(50)) {
        changeRun(text, "0123456789", mutator,
                  [&](const std::string& digits) { return changedNumber(digits, mutator); });
    } else if (mutator.percent(50)) {
        changeRun(text, "abcdefghijklmnopqrstuvwxyz_", mutator,
                  [&](const std::string&) { return anyWord(mutator); });
    } else {
        std::vector<std::string> lines = split(text, '\n');
        mutator.shuffle(lines);
        text.clear();
        for (const std::string& line : lines) text += line + '\n';
    }
    input.assign(text.begin(), text.end());
}

void run(ByteView input) {
    std::vector<std::string> files = split(asText(input), betweenFiles);
    files.resize(3);
    const auto readFile = [&](const std::string& path) {
        return files[path.ends_with(".tx") ? 2 : 1];
    };
    Optional<World> world;
    Scene scene;
    try {
        scene = tiled::readScene(files[0], "input", {.readFile = readFile});
        world = makeWorld(scene);
    } catch (const Error& error) {
        return requireOneLine(error.what());
    }
    for (const std::string& warning : scene.warnings) requireOneLine(warning);
    World twin = makeWorld(readScene(sceneJson(scene), "converted"));
    require(twin.hash() == world->hash(), "a converted map makes the same world");
    if (isQuickToStep(*world)) requireSameStep(*world, twin, {});
}

}  // namespace pawl::fuzz
