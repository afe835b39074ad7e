#pragma once

#include "net/timed_stream.hpp"

namespace pawl::server {

/// Reads one request, and writes the handler's response. A connection carries no second request,
/// because the body of one that was refused is never read.
void serveRequest(TimedStream& stream, const HttpServer::Handler& handler);

}  // namespace pawl::server
