#include "options/secret_option.hpp"

#include "options/secret_file.hpp"
#include "options/settings.hpp"
#include "pawl/types.hpp"

namespace pawl::cli {
namespace {

std::string oneOf(const std::string& text, const std::string& file, const std::string& names) {
    if (file.empty()) return text;
    if (!text.empty()) throw Error(ErrorCode::invalid, "give " + names + ", not both");
    return readSecretFile(file);
}

}  // namespace

void SecretOption::addTo(Subcommand& command, const std::string& name, const std::string& variable,
                         const std::string& help) {
    name_ = "--" + name;
    variable_ = variable;
    const auto noting = [&](const std::string& suffix) {
        return variable.empty() ? "" : " (Env:" + variable + suffix + ")";
    };
    command.option(name_, text_, help + noting("")).valueName("TEXT");
    command
        .option(name_ + "-file", file_,
                "The same from a file, out of sight of `ps`" + noting("_FILE"))
        .valueName("FILE");
}

std::string SecretOption::read() const {
    if (!text_.empty() || !file_.empty() || variable_.empty()) {
        return oneOf(text_, file_, name_ + " or " + name_ + "-file");
    }
    return oneOf(variable(variable_), variable(variable_ + "_FILE"),
                 variable_ + " or " + variable_ + "_FILE");
}

}  // namespace pawl::cli
