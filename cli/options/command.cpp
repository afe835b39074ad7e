#include "options/command.hpp"

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>

#include "output/print.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::cli {
namespace {

// CLI11's own conversions read 010 as octal and wrap -1 round.
template <class T>
T parseNumber(const std::string& name, const std::string& text, T min, T max) {
    T value{};
    const char* end = text.data() + text.size();
    const auto parsed = std::from_chars(text.data(), end, value);
    // 60.0 is a whole number, but 1.000 may be a thousand.
    const std::string_view rest(parsed.ptr, end);
    const bool allRead = rest.empty() || (std::is_integral_v<T> && (rest == ".0" || rest == ".00"));
    if (parsed.ec == std::errc() && allRead && value >= min && value <= max) {
        return value;
    }
    const bool unbounded = max == std::numeric_limits<T>::max();
    throw CLI::ValidationError(name + " must be a " + (std::is_integral_v<T> ? "whole " : "") +
                               "number from " + protocol::toJson(min) +
                               (unbounded ? " up" : " to " + protocol::toJson(max)) + ", not " +
                               protocol::quote(text) +
                               (rest.starts_with(',') ? " (a number has no decimal comma, and no "
                                                        "comma between its digits)"
                                                      : ""));
}

std::string parseBoolean(const std::string& name, const std::string& text) {
    const std::string word = CLI::detail::to_lower(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") return "true";
    if (word == "false" || word == "no" || word == "off" || word == "0") return "false";
    throw CLI::ValidationError(name + " must be true or false, not " + protocol::quote(text));
}

CLI::Option* addOption(CLI::App* app, const std::string& name, const std::string& help,
                       const std::function<void(const std::string&)>& take) {
    const auto takeLast = [take](const CLI::results_t& values) {
        take(values.back());
        return true;
    };
    return app->add_option(name, CLI::callback_t(takeLast), help);
}

Exit perform(const Subcommand::Action& action) {
    try {
        const Exit status = action();
        flushOutput();
        return status;
    } catch (const Error& error) {
        printNotice(error.what());
        return error.code() == ErrorCode::io ? Exit::ioFailure : Exit::badInput;
    } catch (const std::exception& error) {
        printNotice(error.what());
        return Exit::ioFailure;
    }
}

}  // namespace

Option& Option::required() {
    option_->required()->default_str("");
    return *this;
}

Option& Option::environment(const std::string& variable) {
    option_->envname(variable);
    return *this;
}

Option& Option::valueName(const std::string& name) {
    option_->type_name(name);
    return *this;
}

Option& Option::commaSeparated() {
    option_->delimiter(',');
    return *this;
}

Subcommand Subcommand::subcommand(const std::string& name, const std::string& summary) {
    app_->require_subcommand(0, 1);
    Subcommand added(app_->add_subcommand(name, summary), chosen_);
    added.footer("");
    return added;
}

void Subcommand::footer(const std::string& text) {
    app_->footer(text);
}

void Subcommand::action(Action run) {
    app_->callback([chosen = chosen_, run = std::move(run)] {
        if (!*chosen) {
            *chosen = run;
        }
    });
}

Option Subcommand::flag(const std::string& name, bool& target, const std::string& help) {
    return Option(app_->add_flag(name, target, help));
}

Option Subcommand::jsonFlag(bool& target) {
    return flag("--json", target, "Print JSON Lines, and nothing else, on standard output");
}

Option Subcommand::option(const std::string& name, std::string& target, const std::string& help) {
    const auto take = [&target](const std::string& text) { target = text; };
    return Option(addOption(app_, name, help, take)
                      ->type_name(name.starts_with('-') ? "TEXT" : "")
                      ->default_str(target));
}

Option Subcommand::option(const std::string& name, std::vector<std::string>& target,
                          const std::string& help) {
    // Each use of a flag takes one value, so that it cannot swallow a positional argument.
    return Option(app_->add_option(name, target, help)->allow_extra_args(!name.starts_with('-')));
}

Option Subcommand::option(const std::string& name, double& target, const std::string& help,
                          double min, double max) {
    const auto take = [=, &target](const std::string& text) {
        target = parseNumber(name, text, min, max);
    };
    return Option(
        addOption(app_, name, help, take)->type_name("X")->default_str(protocol::toJson(target)));
}

Option Subcommand::option(const std::string& name, std::optional<double>& target,
                          const std::string& help, double min, double max) {
    const auto take = [=, &target](const std::string& text) {
        target = parseNumber(name, text, min, max);
    };
    return Option(addOption(app_, name, help, take)->type_name("X"));
}

Option Subcommand::whole(const std::string& name, const std::string& help, std::uint64_t min,
                         std::uint64_t max, const std::string& shownDefault, const Setter& set) {
    const auto take = [=](const std::string& text) { set(parseNumber(name, text, min, max)); };
    return Option(addOption(app_, name, help, take)->type_name("N")->default_str(shownDefault));
}

Option Subcommand::choice(const std::string& name, const std::string& help,
                          const std::vector<std::string_view>& names, std::size_t initial,
                          const Setter& set) {
    std::string all;
    for (const std::string_view each : names) {
        all += all.empty() ? "" : "|";
        all += each;
    }
    const auto take = [=](const std::string& text) {
        const auto found = std::find(names.begin(), names.end(), CLI::detail::to_lower(text));
        if (found == names.end()) {
            throw CLI::ValidationError(name + " must be " + all + ", not " + protocol::quote(text));
        }
        set(found - names.begin());
    };
    return Option(addOption(app_, name, help, take)
                      ->type_name(all)
                      ->default_str(std::string(names[initial])));
}

std::vector<Flag> Subcommand::flags() const {
    std::vector<Flag> flags;
    for (const CLI::Option* option : app_->get_options()) {
        if (option->get_lnames().empty()) continue;
        const std::string valueName = option->get_type_name();
        flags.push_back({option->get_lnames().front(), valueName == "FILE" || valueName == "DIR",
                         option->results(), option->get_delimiter() == ','});
    }
    return flags;
}

void Subcommand::set(const std::string& flag, std::vector<std::string> values,
                     const std::string& shownAs) {
    const std::string name = "--" + flag;
    CLI::Option* option = app_->get_option(name);
    try {
        if (option->get_expected_min() == 0) values = {parseBoolean(name, values.back())};
        option->clear();
        option->add_result(std::move(values))->run_callback();
    } catch (const CLI::ParseError& error) {
        const std::string cause = error.what();
        throw Error(ErrorCode::invalid,
                    shownAs + (cause.starts_with(name) ? cause.substr(name.size()) : ": " + cause));
    }
}

void withUnparsedCommand(const std::function<void(Subcommand&)>& use) {
    CLI::App app;
    Subcommand::Action never;
    Subcommand command(&app, &never);
    use(command);
}

int runProgram(int argc, const char* const* argv, void (*addSubcommands)(Subcommand& pawl)) {
    // Past a file size limit, a write should fail as it does on a full disk.
    static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
    CLI::App app("Pawl: a deterministic lockstep server for 2D physics.", "pawl");
    app.set_version_flag("--version", protocol::buildDescription());
    Subcommand::Action chosen;
    Subcommand pawl(&app, &chosen);
    addSubcommands(pawl);
    app.footer(
        "`pawl SUBCOMMAND --help` says more. Exit status: 0 success, 1 what was verified does not\n"
        "hold or a command was refused, 2 bad input or usage, 3 the network or the disk failed.");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : static_cast<int>(Exit::badInput);
    }
    if (!chosen) {
        std::cerr << app.help();
        return static_cast<int>(Exit::badInput);
    }
    return static_cast<int>(perform(chosen));
}

}  // namespace pawl::cli
