// Loads scenes and plays their scripts, with any warnings on standard error.
#pragma once

#include "options/command.hpp"
#include "pawl/protocol/script.hpp"

namespace pawl::cli {

/// --pixels-per-metre
void addScaleOption(Subcommand& command, Optional<double>& pixelsPerMetre);

/// Throws Error.
protocol::Scene loadScene(const std::string& path, Optional<double> pixelsPerMetre);
/// A file's bytes, to send to a server. A Tiled map goes as a Pawl scene, because its tilesets and
/// templates are here. Throws Error.
std::string loadUpload(const std::string& path, std::size_t maxBytes,
                       Optional<double> pixelsPerMetre);

class ScriptPlayer : public protocol::ScriptCursor {
public:
    using ScriptCursor::ScriptCursor;

    /// For the step that the last `take` fed.
    void reportRefusals(const TickResult& result) const;
};

}  // namespace pawl::cli
