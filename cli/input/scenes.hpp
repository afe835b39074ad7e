// Loads scenes and plays their scripts, with any warnings on standard error.
#pragma once

#include "pawl/protocol/script.hpp"

namespace pawl::cli {

/// Throws Error.
protocol::Scene loadScene(const std::string& path);

class ScriptPlayer : public protocol::ScriptCursor {
public:
    using ScriptCursor::ScriptCursor;

    /// For the step that the last `take` fed.
    void reportRefusals(const TickResult& result) const;
};

}  // namespace pawl::cli
