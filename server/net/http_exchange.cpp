#include "net/http_exchange.hpp"

#include <uriparser/Uri.h>

#include <algorithm>
#include <set>

#include "net/content_coding.hpp"
#include "net/http_message.hpp"
#include "net/site_guard.hpp"

namespace pawl::server {
namespace {

constexpr std::size_t maxHeadBytes = 64 << 10;
constexpr std::size_t maxLineBytes = 8 << 10;

std::string percentDecoded(std::string_view text, bool plusIsSpace) {
    std::string decoded(text);
    const char* end = uriUnescapeInPlaceExA(decoded.data(), plusIsSpace ? URI_TRUE : URI_FALSE,
                                            URI_BR_DONT_TOUCH);
    decoded.resize(end - decoded.data());
    return decoded;
}

/// A parameter that is repeated with the same value counts once.
std::multimap<std::string, std::string> parseQuery(std::string_view query) {
    std::multimap<std::string, std::string> parameters;
    std::set<std::string_view> seen;
    while (!query.empty()) {
        const std::string_view pair = query.substr(0, query.find('&'));
        query.remove_prefix(std::min(pair.size() + 1, query.size()));
        const std::string_view name = pair.substr(0, pair.find('='));
        if (name.empty() || !seen.insert(pair).second) continue;
        const std::string_view value = pair.substr(std::min(name.size() + 1, pair.size()));
        parameters.emplace(percentDecoded(name, true), percentDecoded(value, true));
    }
    return parameters;
}

class Exchange {
public:
    explicit Exchange(TimedStream& stream) : stream_(stream) {}

    /// The response for a request whose head cannot be taken.
    Optional<HttpResponse> readHead() {
        std::string line;
        for (std::size_t taken = 0; !parser_.hasHead();) {
            if (unread_.empty()) unread_ = stream_.read();
            if (unread_.empty()) return malformed("the request did not arrive whole");
            const std::size_t size = std::min(unread_.find('\n'), unread_.size() - 1) + 1;
            line += unread_.substr(0, size);
            unread_.remove_prefix(size);
            if (line.size() > maxLineBytes || taken + line.size() > maxHeadBytes) {
                return errorResponse(taken == 0 ? 414 : 400, "limit",
                                     "a request's head is at most 64 KiB, in lines of 8 KiB");
            }
            if (!line.ends_with('\n')) continue;
            if (!line.ends_with("\r\n") || !parser_.feed(line))
                return malformed("this is not HTTP");
            taken += std::exchange(line, {}).size();
        }
        const std::string& version = parser_.head().version;
        if (version != "1.1" && version != "1.0") return malformed("this is not HTTP/1.1");
        return std::nullopt;
    }

    HttpRequest request() {
        const RequestHead& head = parser_.head();
        const std::string_view target =
            std::string_view(head.target).substr(0, head.target.find('#'));
        const std::string_view path = target.substr(0, target.find('?'));
        return {wantsBody() ? head.method : "GET", percentDecoded(path, false),
                parseQuery(target.substr(std::min(path.size() + 1, target.size()))),
                [this](const std::string& name) { return header(lowerCase(name)); },
                [this](std::size_t maxBytes) { return readBody(maxBytes); }};
    }

    [[nodiscard]] bool wantsBody() const { return parser_.head().method != "HEAD"; }

private:
    static HttpResponse malformed(std::string_view cause) {
        return errorResponse(400, "invalid", cause);
    }

    /// The first that has a value. `name` is in lower case.
    [[nodiscard]] std::string header(std::string_view name) const {
        for (const auto& [each, value] : parser_.head().headers) {
            if (each == name && !value.empty()) return value;
        }
        return {};
    }

    std::string readBody(std::size_t maxBytes) {
        const auto checkSize = [maxBytes](std::uint64_t size) {
            if (size <= maxBytes) return;
            throw Error(ErrorCode::limit, "the body is larger than the limit of " +
                                              std::to_string(maxBytes) + " bytes");
        };
        if (parser_.finished()) return {};
        if (header("content-type").starts_with("multipart/form-data")) {
            throw Error(ErrorCode::invalid, "send the content itself as the body, not in a form");
        }
        checkSize(std::strtoull(header("content-length").c_str(), nullptr, 10));
        if (header("expect") == "100-continue") stream_.write("HTTP/1.1 100 Continue\r\n\r\n");

        std::string body;
        while (!parser_.finished()) {
            if (unread_.empty()) unread_ = stream_.read();
            if (unread_.empty() || !parser_.feed(std::exchange(unread_, {}))) {
                throw Error(ErrorCode::invalid, "the body did not arrive whole");
            }
            body += parser_.takeBody();
            checkSize(body.size());
        }
        auto decoded = decodeContent(std::move(body), header("content-encoding"), maxBytes);
        if (!decoded)
            throw Error(ErrorCode::invalid, "the body does not match its Content-Encoding");
        checkSize(decoded->size());
        return std::move(*decoded);
    }

    TimedStream& stream_;
    RequestParser parser_;
    /// The rest of the last read.
    std::string_view unread_;
};

HttpResponse respond(Exchange& exchange, const HttpServer::Handler& handler) {
    if (Optional<HttpResponse> refusal = exchange.readHead()) return std::move(*refusal);
    try {
        return handler(exchange.request());
    } catch (const std::exception& error) {
        return errorResponse(500, "io", error.what());
    }
}

}  // namespace

void serveRequest(TimedStream& stream, const HttpServer::Handler& handler) {
    Exchange exchange(stream);
    HttpResponse response = respond(exchange, handler);
    response.headers.emplace("Cache-Control", "no-store");
    if (response.status == 401) response.headers.emplace("WWW-Authenticate", "Bearer");
    stream.write(responseHead(response));
    if (exchange.wantsBody()) stream.write(response.body);
}

}  // namespace pawl::server
