#include "options/settings.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <regex>

#include "options/config_file.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/storage.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::cli {
namespace {

constexpr std::string_view prefix = "PAWL_";
constexpr std::string_view fileSuffix = "-file";

/// The value of one flag, from the file, a variable or the command line.
struct Given {
    std::string flag;
    std::vector<std::string> values;
    /// How an error names it: in that source's spelling, with the place.
    std::string shown;
};
using Layer = std::vector<Given>;

/// "http-port" is "http_port" in a file.
std::string keyOf(std::string flag) {
    for (char& each : flag) each = each == '-' ? '_' : static_cast<char>(std::tolower(each & 0xFF));
    return flag;
}

std::string variableOf(const std::string& flag) {
    std::string name = keyOf(flag);
    for (char& each : name) each = static_cast<char>(std::toupper(each & 0xFF));
    return std::string(prefix) + name;
}

/// "secret" and "secret-file" are two ways to give one setting.
std::string settingOf(const std::string& flag) {
    return flag.substr(0, flag.size() - (flag.ends_with(fileSuffix) ? fileSuffix.size() : 0));
}

std::string suggestKey(const std::string& key, const std::vector<Flag>& flags) {
    std::vector<std::string> keys;
    keys.reserve(flags.size());
    for (const Flag& flag : flags) keys.push_back(keyOf(flag.name));
    return protocol::didYouMean(key, std::vector<std::string_view>(keys.begin(), keys.end()));
}

/// Drops a space on either side of each comma.
std::vector<std::string> splitList(const std::string& text) {
    if (text.empty()) return {""};
    const std::regex comma(" ?, ?");
    return {std::sregex_token_iterator(text.begin(), text.end(), comma, -1),
            std::sregex_token_iterator()};
}

Layer readConfig(const std::string& path, const std::vector<Flag>& flags) {
    Layer layer;
    const Bytes bytes = protocol::readFile(path, maxConfigBytes);
    std::map<std::string, std::uint32_t> seen;
    for (const ConfigLine& line : parseConfig(protocol::asText(bytes), path)) {
        const std::string key = keyOf(line.name);
        const auto flag =
            std::ranges::find(flags, key, [](const Flag& each) { return keyOf(each.name); });
        if (flag == flags.end()) {
            protocol::failAt(
                path, line.number, ErrorCode::invalid,
                "unknown setting " + protocol::quote(line.name) + suggestKey(key, flags));
        }
        if (const auto [first, isNew] = seen.emplace(key, line.number); !isNew) {
            protocol::failAt(path, line.number, ErrorCode::invalid,
                             "duplicate setting " + protocol::quote(key) + "; it is also on line " +
                                 std::to_string(first->second));
        }
        std::vector<std::string> values{line.value};
        if (flag->isList) values = splitList(line.value);
        for (std::string& value : values) {
            if (!flag->isPath || value.empty()) continue;
            value = (std::filesystem::path(path).parent_path() / value).string();
        }
        const std::string place = path + ":" + std::to_string(line.number) + ": ";
        layer.push_back({flag->name, std::move(values), place + key});
    }
    return layer;
}

/// For a Service named "pawl", Kubernetes sets PAWL_PORT=tcp://10.0.0.1:7400 in every pod.
bool isServiceLink(const std::string& name, const std::string& value) {
    return name.ends_with("_PORT") && (value.starts_with("tcp://") || value.starts_with("udp://"));
}

Layer readVariables(const std::vector<Flag>& flags) {
    Layer layer;
    for (const Flag& flag : flags) {
        const std::string name = variableOf(flag.name);
        const std::string value = variable(name);
        if (value.empty() || isServiceLink(name, value)) continue;
        layer.push_back({flag.name, flag.isList ? splitList(value) : std::vector{value}, name});
    }
    return layer;
}

/// Other programs set PAWL_* variables too, so only a near miss of a setting gets a warning.
std::vector<std::string> misspeltVariables(const std::vector<Flag>& flags) {
    std::vector<std::string> warnings;
    for (char** each = environ; *each != nullptr; ++each) {
        const std::string entry = *each;
        const std::string name = entry.substr(0, entry.find('='));
        if (!name.starts_with(prefix) || isServiceLink(name, variable(name)) ||
            std::ranges::count(flags, name,
                               [](const Flag& flag) { return variableOf(flag.name); }) > 0) {
            continue;
        }
        const std::string hint = suggestKey(keyOf(name.substr(prefix.size())), flags);
        if (!hint.empty()) warnings.emplace_back(name + " is no setting, and is ignored") += hint;
    }
    return warnings;
}

void apply(const Layer& layer, const std::vector<Flag>& flags, Subcommand& command) {
    for (const Given& given : layer) {
        for (const Flag& other : flags) {
            if (other.name == given.flag || settingOf(other.name) != settingOf(given.flag))
                continue;
            if (const auto both = std::ranges::find(layer, other.name, &Given::flag);
                both != layer.end()) {
                throw Error(ErrorCode::invalid,
                            "give " + given.shown + " or " + both->shown + ", not both");
            }
            command.set(other.name, {""}, other.name);
        }
        command.set(given.flag, given.values, given.shown);
    }
}

}  // namespace

std::string variable(const std::string& name) {
    const char* value = std::getenv(name.c_str());
    return value == nullptr ? "" : value;
}

std::vector<std::string> applySettings(Subcommand& command, std::string configFile) {
    std::vector<Flag> flags = command.flags();
    std::erase_if(flags,
                  [](const Flag& flag) { return flag.name == "help" || flag.name == "config"; });
    Layer commandLine;
    for (const Flag& flag : flags) {
        if (!flag.given.empty()) commandLine.push_back({flag.name, flag.given, "--" + flag.name});
    }
    if (configFile.empty()) configFile = variable("PAWL_CONFIG");
    // Each layer is applied whole, so that a mistake shows even where it is overridden.
    if (!configFile.empty()) apply(readConfig(configFile, flags), flags, command);
    apply(readVariables(flags), flags, command);
    apply(commandLine, flags, command);
    return misspeltVariables(flags);
}

}  // namespace pawl::cli
