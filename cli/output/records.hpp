// The records that `run` and `replay` print.
#pragma once

#include "options/command.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::cli {

/// Prints a record at each multiple of --every, and at the last tick.
class RecordPrinter {
public:
    /// Adds --every and --json.
    void addTo(Subcommand& command);
    [[nodiscard]] bool json() const { return json_; }

    void afterStep(const World& world, std::span<const Event> events);
    /// Does nothing if the last step was printed.
    void finish(const World& world);

private:
    Tick every_ = 0;
    bool json_ = false;
    bool upToDate_ = false;
    protocol::RecordWriter writer_;
};

}  // namespace pawl::cli
