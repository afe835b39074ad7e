// Reads scenes and commands from JSON, which docs/scenes.md describes. Every reader takes text as
// people save it, and throws Error with the file, line, entity and cause.
#pragma once

#include "pawl/protocol/json_writer.hpp"

namespace pawl::protocol {

inline constexpr std::size_t maxCommandLineBytes = std::size_t{16} << 20;

struct Scene {
    /// The file's name, for messages.
    std::string source{};
    WorldSettings settings{};
    std::vector<Operation> setup{};
    /// The line of each of `setup`.
    std::vector<std::uint32_t> setupLines{};
    /// By tick, and then as written.
    std::vector<ScriptedCommand> script{};
    /// What an import left out or changed, a line for each kind of thing. Show them to the user.
    std::vector<std::string> warnings{};
};

/// A Pawl scene, or the JSON export of the R.U.B.E. editor.
Scene readScene(std::string_view text, std::string_view source);
/// What `readScene` gave, as a Pawl scene that reads back to the same bits.
std::string sceneJson(const Scene& scene);
/// The JSON Schema of scenes.
std::string sceneSchema();
/// Throws Error with the place in the scene of whatever the world refuses.
World makeWorld(const Scene& scene, Execution execution = {});

/// A command as `pawl send` and the admin API take it.
struct CommandRequest {
    Command command{};
    /// As in a script: it applies to the world at this tick.
    Optional<Tick> tick{};
};

/// One JSON object, which starts on line `line` of `source`. Its operations are validated.
CommandRequest readCommand(std::string_view text, std::string_view source, std::uint32_t line = 1);

/// Reads a command a line from bytes as they arrive. It skips blank lines and comments.
class CommandLineReader {
public:
    explicit CommandLineReader(std::string source) : source_(std::move(source)) {}

    void feed(std::string_view bytes);
    /// At the end of the input, whose last line may lack its newline.
    void finish();
    /// The next command, if its line has arrived. A bad line throws Error and is skipped.
    std::optional<CommandRequest> next();
    /// Of the command that `next` last returned.
    [[nodiscard]] std::uint32_t line() const { return line_; }

private:
    std::optional<std::string> takeLine();

    std::string source_;
    std::string buffer_;
    std::size_t consumed_ = 0;
    std::size_t searched_ = 0;
    std::uint32_t line_ = 0;
    std::optional<std::uint8_t> encoding_;
    bool finished_ = false;
    bool afterReturn_ = false;
    bool skippingLine_ = false;
    bool inComment_ = false;
};

void readJsonValue(const TypeInfo& type, void* value, std::string_view text,
                   std::string_view source);

/// Any struct with `fields()`, with its ranges and sizes checked. What the
/// text leaves out stays as it is in `value`.
template <class T>
T readJson(std::string_view text, std::string_view source, T value = {}) {
    readJsonValue(typeOf<T>(), &value, text, source);
    return value;
}

}  // namespace pawl::protocol
