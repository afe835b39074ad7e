// The browser page of viewer/, which is built into the program. docs/live-viewer.md describes it.
#pragma once

#include "pawl/server/http.hpp"
#include "pawl/server/server.hpp"

namespace pawl::server {

/// The files, and what the page must know before it signs in.
Optional<HttpResponse> publicPageRoute(const HttpRequest& request, const ServerOptions& options);
/// For a request that has shown the admin token: the ticket that the page then joins with.
Optional<HttpResponse> adminPageRoute(const HttpRequest& request, const ServerOptions& options);

}  // namespace pawl::server
