#include "support/example_rules.hpp"

#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/storage.hpp"
#include "support/paths.hpp"

namespace pawl::test {

protocol::RulesFile exampleRules(const std::string& name) {
    const std::string path = sourcePath("examples/rules/" + name);
    const Bytes bytes = protocol::readFile(path, protocol::RulesFile::maxBytes.value);
    return rules::readRulesFile(path, protocol::asText(bytes));
}

namespace platformer {

bool BusyPlayer::happens(double timesPerSecond) {
    return 0x1p-64 * static_cast<double>(random_()) * framesPerSecond_ < timesPerSecond;
}

BusyPlayer::Frame BusyPlayer::next() {
    Frame frame{last_.run, last_.aim};
    if (happens(3)) frame.run = static_cast<float>(random_() % 3) - 1;
    if (frame.run != 0) frame.aim.x = frame.run;
    frame.aim.y = static_cast<double>(random_() % 1000) / 4000;
    // Jumps are far enough apart that each has its verdict before the next.
    if (++framesSinceJump_ > framesPerSecond_ / 2 && happens(2)) {
        frame.taps |= 1U << jump;
        framesSinceJump_ = 0;
    }
    if (happens(2)) frame.taps |= 1U << fire;
    if (happens(0.25)) frame.taps |= 1U << build;
    frame.taps &= ~last_.taps;
    last_ = frame;
    return frame;
}

std::vector<Command> commandsOf(std::span<BusyPlayer> players, const World& world) {
    std::vector<Command> commands;
    PlayerId id = 0;
    for (BusyPlayer& player : players) {
        if (!world.player(++id)) commands.push_back({{Join{id, "p" + std::to_string(id)}}});
        const BusyPlayer::Frame frame = player.next();
        commands.push_back(
            {{SetControl{run, frame.run}, SetInput{.presses = frame.taps, .aim = frame.aim}}, id});
    }
    return commands;
}

}  // namespace platformer
}  // namespace pawl::test
