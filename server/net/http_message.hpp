// HTTP/1 messages as bytes, for both the admin port and the WebSocket handshake. Requests are
// parsed by http-parser.
#pragma once

#include <http_parser.h>

#include <utility>

#include "pawl/server/http.hpp"

namespace pawl::server {

struct RequestHead {
    std::string method{};
    std::string target{};
    /// Such as "1.1".
    std::string version{};
    /// In the order sent, with names in lower case.
    std::vector<std::pair<std::string, std::string>> headers{};
};

/// Parses one request, and ignores any bytes after it.
class RequestParser {
public:
    RequestParser();

    /// False once the request is malformed. The caller bounds how much it feeds.
    [[nodiscard]] bool feed(std::string_view bytes);
    [[nodiscard]] bool hasHead() const { return hasHead_; }
    [[nodiscard]] const RequestHead& head() const { return head_; }
    [[nodiscard]] bool finished() const { return finished_; }
    /// What has come of the body since the last call, without the framing of its chunks.
    std::string takeBody() { return std::exchange(body_, {}); }

private:
    struct Callbacks;

    http_parser parser_{};
    RequestHead head_;
    std::string body_;
    /// A name or a value may arrive in several pieces.
    bool inName_ = false;
    bool hasHead_ = false;
    bool finished_ = false;
};

/// All that goes before the body, for a connection that closes after it.
std::string responseHead(const HttpResponse& response);

}  // namespace pawl::server
