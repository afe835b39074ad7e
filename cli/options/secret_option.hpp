// A secret, from a flag, a variable or a file.
#pragma once

#include "options/command.hpp"

namespace pawl::cli {

class SecretOption {
public:
    /// Adds --NAME and --NAME-file. Without either, VARIABLE or VARIABLE_FILE is read, if named.
    void addTo(Subcommand& command, const std::string& name, const std::string& variable,
               const std::string& help);
    /// Empty if none was given. Throws Error.
    [[nodiscard]] std::string read() const;

private:
    std::string name_;
    std::string variable_;
    std::string text_;
    std::string file_;
};

}  // namespace pawl::cli
