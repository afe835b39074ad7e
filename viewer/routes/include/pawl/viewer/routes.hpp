// The HTTP routes through which the page plays a recording. Both come in one program, so the routes
// are no public API. viewer/src/replay/api.ts is their other side.
#pragma once

#include "pawl/server/http.hpp"

namespace pawl::viewer {

/// Hears of each tick that is reached, for as long as a simulation runs.
using OnTick = std::function<void(Tick tick)>;

struct OpenOptions {
    /// How far to run a scene or a snapshot, or a bundle past its end. A few seconds if unset.
    Optional<Tick> ticks{};
    /// Hears what a journal holds and how its check went, and of a scene's warnings and refused
    /// commands. Any thread may call it.
    std::function<void(const std::string& message)> notify = [](const std::string&) {};
    /// Called when a simulation from `first` to `last` begins, so that its progress can be shown.
    std::function<OnTick(Tick first, Tick last)> trackProgress = [](Tick, Tick) {
        return OnTick([](Tick) {});
    };
    /// For a Tiled map.
    Optional<double> pixelsPerMetre{};
};

/// Opens a journal, bundle, snapshot or scene. Any thread may call the handler. Throws Error.
server::HttpServer::Handler openRoutes(const std::string& path, OpenOptions options);

}  // namespace pawl::viewer
