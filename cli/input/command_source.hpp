// Commands from a file or standard input, as they arrive.
#pragma once

#include <unistd.h>

#include "pawl/protocol/json.hpp"

namespace pawl::cli {

/// It never waits for input, so that a connection stays alive while someone types.
class CommandSource {
public:
    /// An empty path, or "-", is standard input. Throws Error.
    explicit CommandSource(const std::string& path);
    CommandSource(const CommandSource&) = delete;
    CommandSource(CommandSource&&) = delete;
    CommandSource& operator=(const CommandSource&) = delete;
    CommandSource& operator=(CommandSource&&) = delete;
    ~CommandSource();

    /// Passes what has arrived on to `lines`. False if nothing has. Throws Error.
    bool fill();

    protocol::CommandLineReader& lines() { return lines_; }
    [[nodiscard]] bool ended() const { return ended_; }

private:
    [[nodiscard]] Error failure() const;

    std::string name_;
    protocol::CommandLineReader lines_;
    int descriptor_ = STDIN_FILENO;
    bool ended_ = false;
};

}  // namespace pawl::cli
