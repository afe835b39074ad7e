// What the page asks of `pawl view`. The two come in one program, so these routes are no public
// API; viewer/src/replay/api.ts is their other side.
#pragma once

#include "pawl/server/http.hpp"
#include "view_reel.hpp"

namespace pawl::cli {

class ViewRoutes {
public:
    ViewRoutes(Reel reel, Optional<Tick> ticks) : reel_(std::move(reel)), ticks_(ticks) {}

    /// From any thread.
    server::HttpResponse handle(const server::HttpRequest& request);

private:
    server::HttpResponse route(const server::HttpRequest& request);
    Reel& reelFor(const server::HttpRequest& request);

    std::mutex mutex_;
    Reel reel_;
    Optional<Tick> ticks_;
    /// The last that was opened of the journal's bundles.
    Optional<Reel> bundle_;
};

}  // namespace pawl::cli
