// How a subcommand declares itself. It keeps CLI11, which is slow to compile, in one file.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

// NOLINTNEXTLINE(readability-identifier-naming): the library's own name.
namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace pawl::cli {

enum class Exit : std::uint8_t {
    success = 0,
    /// What was verified does not hold, or a command was refused.
    refuted = 1,
    badInput = 2,
    /// The network or the disk failed.
    ioFailure = 3,
};

class Option {
public:
    explicit Option(CLI::Option* option) : option_(option) {}
    Option& required();
    /// Read from this environment variable when the flag is absent.
    Option& environment(const std::string& variable);
    /// What --help calls its value, such as "FILE".
    Option& valueName(const std::string& name);
    /// For a list: one value may hold several, with commas between.
    Option& commaSeparated();

private:
    CLI::Option* option_;
};

/// An option of a subcommand, after parsing.
struct Flag {
    /// Without its dashes.
    std::string name;
    /// Its value is called FILE or DIR.
    bool isPath = false;
    /// On the command line.
    std::vector<std::string> given;
    /// One value may hold several, with commas between.
    bool isList = false;
};

/// A name with dashes, such as "--ticks", is an option; one without is a positional argument.
/// Targets must outlive parsing, so keep them in a shared_ptr that the action holds. What a target
/// holds beforehand is its default, which --help shows.
class Subcommand {
public:
    using Action = std::function<Exit()>;

    Subcommand(CLI::App* app, Action* chosen) : app_(app), chosen_(chosen) {}

    Subcommand subcommand(const std::string& name, const std::string& summary);
    /// Text for the end of --help, such as examples.
    void footer(const std::string& text);
    /// An Error that it throws is printed, and gives status 3 for ErrorCode::io and otherwise 2.
    void action(Action run);

    Option flag(const std::string& name, bool& target, const std::string& help);
    /// The usual --json.
    Option jsonFlag(bool& target);
    Option option(const std::string& name, std::string& target, const std::string& help);
    Option option(const std::string& name, std::vector<std::string>& target,
                  const std::string& help);
    Option option(const std::string& name, double& target, const std::string& help, double min,
                  double max);
    Option option(const std::string& name, std::optional<double>& target, const std::string& help,
                  double min, double max);

    template <class T>
        requires std::is_unsigned_v<T>
    Option option(const std::string& name, T& target, const std::string& help,
                  std::uint64_t min = 0, std::uint64_t max = std::numeric_limits<T>::max()) {
        return whole(name, help, min, max, target >= min ? std::to_string(target) : "",
                     [&target](std::uint64_t value) { target = static_cast<T>(value); });
    }

    template <class T>
        requires std::is_unsigned_v<T>
    Option option(const std::string& name, std::optional<T>& target, const std::string& help,
                  std::uint64_t min = 0, std::uint64_t max = std::numeric_limits<T>::max()) {
        return whole(name, help, min, max, "",
                     [&target](std::uint64_t value) { target = static_cast<T>(value); });
    }

    /// An enum with a `namesOf` overload.
    template <class T>
        requires std::is_enum_v<T>
    Option option(const std::string& name, T& target, const std::string& help) {
        constexpr auto names = namesOf(T{});
        return choice(name, help, {names.begin(), names.end()}, static_cast<std::size_t>(target),
                      [&target](std::uint64_t index) { target = static_cast<T>(index); });
    }

    [[nodiscard]] std::vector<Flag> flags() const;
    /// Takes `values` as the flag would, in place of any before. Throws Error, in which the flag is
    /// called `shownAs`.
    void set(const std::string& flag, std::vector<std::string> values, const std::string& shownAs);

private:
    using Setter = std::function<void(std::uint64_t)>;
    Option whole(const std::string& name, const std::string& help, std::uint64_t min,
                 std::uint64_t max, const std::string& shownDefault, const Setter& set);
    Option choice(const std::string& name, const std::string& help,
                  const std::vector<std::string_view>& names, std::size_t initial,
                  const Setter& set);

    CLI::App* app_;
    Action* chosen_;
};

/// Parses the arguments, runs the subcommand that they pick and returns the exit status.
int runProgram(int argc, const char* const* argv, void (*addSubcommands)(Subcommand& pawl));

/// Calls `use` with a subcommand that is not part of the program, to declare and `set` options on.
void withUnparsedCommand(const std::function<void(Subcommand&)>& use);

}  // namespace pawl::cli
