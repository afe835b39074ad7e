// Lua files, into the sandbox and through a few ticks of a game. An input is the file.
#include <algorithm>
#include <regex>

#include "fuzz/support/target.hpp"
#include "fuzz/support/worlds.hpp"
#include "journal/record.hpp"
#include "pawl/protocol/codec.hpp"
#include "support/example_rules.hpp"
#include "support/yard.hpp"

namespace pawl::fuzz {
namespace {

using namespace protocol;
namespace platformer = test::platformer;

constexpr Tick ruledTicks = 8;

constexpr auto awkwardValues =
    nameList("nil", "true", "0", "-1", "16", "0.5", "1e15", "-1e308", "(0/0)", "math.huge",
             "math.maxinteger", "math.mininteger", "4294967296", "''", "'crate'", "'\\xff\\0'",
             "('x'):rep(8000)", "{}", "{{}}", "{1, nil, 3}", "{x = 1e30, y = 0}", "game", "_ENV",
             "print", "game:body('crate').id", "game:definition('crate')",
             "setmetatable({}, {__index = function(t) return t end})");

bool isWordByte(char byte) {
    return std::isalnum(byte & 0xFF) != 0 || byte == '_';
}

/// Words, numbers and short quoted strings, and each byte between them.
std::vector<std::string> tokensOf(std::string_view text) {
    std::vector<std::string> tokens;
    while (!text.empty()) {
        auto size =
            static_cast<std::size_t>(std::ranges::find_if_not(text, isWordByte) - text.begin());
        if (text[0] == '"' || text[0] == '\'') size = text.substr(0, 40).find(text[0], 1) + 1;
        tokens.emplace_back(text.substr(0, std::max<std::size_t>(size, 1)));
        text.remove_prefix(tokens.back().size());
    }
    return tokens;
}

/// What the sandbox's own tests run: each string literal of theirs that is Lua.
std::vector<std::string> luaInTests() {
    static const std::regex literal(R"re(R"\(([\s\S]*?)\)"|"((?:[^"\\\n]|\\.)*)")re");
    std::vector<std::string> files;
    for (const Bytes& source : filesIn("tests/unit/rules", ".cpp")) {
        const std::string text(asText(source));
        for (std::sregex_iterator at(text.begin(), text.end(), literal), end; at != end; ++at) {
            const std::string code = at->str(1) + at->str(2);
            if (code.empty()) continue;
            for (const std::string& file :
                 {code, "return {before_step = function(game)\n" + code + "\nend}"}) {
                if (unlessRefused(
                        [&] { return std::make_unique<rules::LuaRules>(RulesFile{"a", file}); }))
                    files.push_back(file);
            }
        }
    }
    return files;
}

/// `rules::advance` would take any exception for a failure of the rules.
class StrictRules : public rules::SharedRules {
public:
    explicit StrictRules(rules::LuaRules& lua) : lua_(lua) {}

    void beforeStep(rules::Game& game) override {
        try {
            lua_.beforeStep(game);
        } catch (const Error& error) {
            const std::string_view message = error.what();
            require(message.starts_with("game.lua:") && message.find('\n') == std::string::npos,
                    "an error is one line that names the file: " + std::string(message));
        } catch (...) {
            require(false, "rules throw only Error");
        }
    }

private:
    rules::LuaRules& lua_;
};

World makeRuledWorld() {
    const JointDef axle{.name = "axle", .type = JointType::revolute, .bodyB = "crate"};
    return World({.tickRate = 10}, test::yardWith({axle}));
}

void playUnder(rules::LuaRules& lua) {
    World world = makeRuledWorld();
    World replica = reloaded(world);
    std::vector<Command> commands = unlessRefused([&] {
                                        return lua.start(world, R"({"coins": 1})");
                                    }).value_or(std::vector<Command>{});
    std::array players{platformer::BusyPlayer(1, 2), platformer::BusyPlayer(2, 2)};
    StrictRules strict(lua);
    std::vector<Event> events;
    for (; world.tick() < ruledTicks && isQuickToStep(world); commands.clear()) {
        std::ranges::move(platformer::commandsOf(players, world), std::back_inserter(commands));
        const rules::Turn turn = rules::advance(world, commands, strict, events);
        commands.insert(commands.end(), turn.commands.begin(), turn.commands.end());
        const auto sent = unlessRefused([&] {
            return decode<SealedTick>(encode(SealedTick{world.tick(), commands}), storedLimits);
        });
        require(sent.has_value(), "all that the rules issue can be journaled");
        replica.advance(sent.value_or(SealedTick{}).commands);
        require(replica.hash() == world.hash(), "a replica of the issued commands agrees");
    }
    requireReadable(reloaded(world));

    const std::uint64_t hash = world.freshHash();
    unlessRefused([&] { return lua.veto(world, {{BodyDef{.shapes = {{}}}, SetValue{}}, 1}); });
    unlessRefused([&] { return lua.refuseJoiner(world, {.name = "ann"}); });
    require(world.freshHash() == hash, "a veto or a refusal changes nothing");
}

}  // namespace

std::vector<Bytes> makeSeeds() {
    std::vector<Bytes> seeds = filesIn("examples/rules", ".lua");
    for (const std::string& file : luaInTests()) seeds.emplace_back(file.begin(), file.end());
    return seeds;
}

// A file that does not parse reaches little, so most changes put like in the place of like.
void mutate(Bytes& input, Mutator& mutator) {
    static const std::vector<Bytes> seeds = makeSeeds();
    std::vector<std::string> tokens = tokensOf(asText(input));
    if (tokens.empty() || mutator.percent(10)) return mutator.scramble(input);
    const auto pick = [&](std::vector<std::string>& among,
                          std::string_view firsts) -> std::string& {
        std::string* token = &mutator.oneOf(among);
        for (int tries = 0; tries < 50 && firsts.find(token->front()) == std::string::npos; ++tries)
            token = &mutator.oneOf(among);
        return *token;
    };
    std::vector<std::string> others = tokensOf(asText(mutator.oneOf(seeds)));
    const std::size_t how = mutator.below(100);
    if (how < 45) {
        pick(tokens, "0123456789\"'") = mutator.oneOf(awkwardValues);
    } else if (how < 80) {
        const std::string_view kind = mutator.percent(40) ? "\"'" : "abcdefghijklmnopqrstuvwxyz";
        const std::string& other = pick(others, kind);
        pick(tokens, kind) = other;
    } else if (how < 90) {
        const std::string_view text = asText(mutator.oneOf(seeds));
        const std::string_view rest = text.substr(text.rfind('\n', mutator.below(text.size())) + 1);
        pick(tokens, "\n") += std::string(rest.substr(0, rest.find('\n'))) + "\n";
    } else {
        mutator.shuffle(tokens);
    }
    input.clear();
    for (const std::string& token : tokens) input.insert(input.end(), token.begin(), token.end());
}

void run(ByteView input) {
    const auto lua = unlessRefused([&] {
        return std::make_unique<rules::LuaRules>(rules::readRulesFile("game.lua", asText(input)));
    });
    if (lua) playUnder(**lua);
}

}  // namespace pawl::fuzz
