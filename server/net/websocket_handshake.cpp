#include "net/websocket_handshake.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <map>

#include "net/http_message.hpp"
#include "net/network.hpp"
#include "net/site_guard.hpp"

namespace pawl::server {
namespace {

/// Browsers send the cookies of every port of a host.
constexpr std::size_t maxRequestBytes = 16 << 10;
constexpr std::string_view lineEnd = "\r\n";

/// By their names in lower case. One that is repeated has its values joined, as HTTP says.
using Headers = std::map<std::string, std::string>;

std::string trimmed(std::string_view text) {
    const std::size_t first = text.find_first_not_of(" \t");
    if (first == std::string_view::npos) return {};
    return std::string(text.substr(first, text.find_last_not_of(" \t") + 1 - first));
}

/// Nothing unless `head` is that of an HTTP/1.1 request.
Optional<Headers> readHeaders(std::string_view head) {
    const std::size_t firstLine = head.find(lineEnd);
    const bool folded = head.find("\r\n ") != std::string_view::npos ||
                        head.find("\r\n\t") != std::string_view::npos;
    if (folded || !head.substr(0, firstLine).ends_with(" HTTP/1.1")) return std::nullopt;
    // The game port has no use for the target, so it takes even one that is not a valid path.
    RequestParser parser;
    if (!parser.feed("GET / HTTP/1.1") || !parser.feed(head.substr(firstLine))) return std::nullopt;
    Headers headers;
    for (const auto& [name, value] : parser.head().headers) {
        const auto [header, isNew] = headers.try_emplace(name);
        header->second += (isNew ? "" : ", ") + value;
    }
    return headers;
}

bool hasToken(std::string_view list, std::string_view token) {
    while (true) {
        const std::size_t comma = list.find(',');
        if (lowerCase(trimmed(list.substr(0, comma))) == token) return true;
        if (comma == std::string_view::npos) return false;
        list.remove_prefix(comma + 1);
    }
}

/// 16 bytes in Base64.
bool isKey(const std::string& key) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    return key.size() == 24 && key.find_first_not_of(digits) == 22 && key.ends_with("==");
}

std::string acceptanceOf(const std::string& key) {
    const std::string salted = key + "258EAFA5-E914-47DA-95CA-C5AB0DC85B11";
    std::array<std::uint8_t, SHA_DIGEST_LENGTH> digest{};
    SHA1(reinterpret_cast<const std::uint8_t*>(salted.data()), salted.size(), digest.data());
    std::array<std::uint8_t, 32> text{};
    const int size = EVP_EncodeBlock(text.data(), digest.data(), SHA_DIGEST_LENGTH);
    return {text.begin(), text.begin() + size};
}

HandshakeAnswer refusal(int status, const std::string& cause, const Headers& headers = {}) {
    const HttpResponse response{status, cause + "\n", "text/plain; charset=utf-8", headers};
    return {responseHead(response) + response.body, cause};
}

HandshakeAnswer judge(Headers& headers, const Origins& origins) {
    const Headers upgrade{{"Upgrade", "websocket"}, {"Sec-WebSocket-Version", "13"}};
    if (!hasToken(headers["upgrade"], "websocket") || !hasToken(headers["connection"], "upgrade")) {
        return refusal(426,
                       "this is Pawl's game port, for TCP and WebSocket; the viewer and the admin "
                       "API are on its HTTP port",
                       upgrade);
    }
    if (headers["sec-websocket-version"] != "13") {
        return refusal(426, "the WebSocket version must be 13", upgrade);
    }
    const std::string& key = headers["sec-websocket-key"];
    if (!isKey(key) || headers["host"].empty()) {
        return refusal(400, "a WebSocket needs a Host and a valid Sec-WebSocket-Key");
    }
    if (headers.contains("origin") && !origins.allows(headers["origin"], headers["host"])) {
        return refusal(403, "pages from " + protocol::quote(headers["origin"]) +
                                " may not connect; list their origin in --allow-origin");
    }
    return {
        "HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
        "Sec-WebSocket-Accept: " +
        acceptanceOf(key) + "\r\n\r\n"};
}

/// As a browser spells it: in lower case, and with no port if that is the scheme's usual one.
std::string normalOrigin(const std::string& text) {
    std::string origin = lowerCase(text);
    if (origin.ends_with('/')) origin.pop_back();
    if ((origin.starts_with("http://") && origin.ends_with(":80")) ||
        (origin.starts_with("https://") && origin.ends_with(":443"))) {
        origin.erase(origin.rfind(':'));
    }
    return origin;
}

bool isOrigin(const std::string& origin) {
    const std::size_t mark = origin.find("://");
    return mark != 0 && mark != std::string::npos && mark + 3 < origin.size() &&
           origin.find_first_of("/?#@*, ", mark + 3) == std::string::npos;
}

}  // namespace

Origins::Origins(const ServerOptions& options)
    : boundHost_(options.host), guardsNames_(options.secret.empty() || isLoopback(options.host)) {
    for (const std::string& given : options.allowedOrigins) {
        const std::string& origin = listed_.emplace_back(normalOrigin(given));
        if (origin != "*" && !isOrigin(origin)) {
            throw Error(ErrorCode::invalid, protocol::quote(given) +
                                                " is not an origin; write one such as "
                                                "https://game.example:8443, or * for all");
        }
    }
}

bool Origins::allows(const std::string& origin, const std::string& host) const {
    const std::string page = normalOrigin(origin);
    for (const std::string& each : listed_) {
        if (each == "*" || each == page) return true;
    }
    if (guardsNames_ && !cannotBeRebound(host, boundHost_)) return false;
    const std::string name = host.substr(0, host.find(':', host.find(']') + 1));
    // The origin equals the Host behind a proxy for both ports, and with some client libraries.
    for (const std::string& own : {name + ":" + std::to_string(pagePort_), host}) {
        if (page == normalOrigin("http://" + own) || page == normalOrigin("https://" + own)) {
            return true;
        }
    }
    return false;
}

Optional<HandshakeAnswer> answerHandshake(std::string_view request, const Origins& origins) {
    const std::size_t end = request.substr(0, maxRequestBytes).find("\r\n\r\n");
    if (end == std::string_view::npos) {
        if (request.size() < maxRequestBytes) return {};
        return refusal(431,
                       "the request is larger than " + std::to_string(maxRequestBytes) + " bytes");
    }
    const std::string_view head = request.substr(0, end + 2 * lineEnd.size());
    Optional<Headers> headers = readHeaders(head);
    if (!headers) return refusal(400, "this is not an HTTP/1.1 request");
    HandshakeAnswer answer = judge(*headers, origins);
    answer.requestBytes = head.size();
    return answer;
}

HandshakeAnswer handshakeTimeout() {
    return refusal(408, "the request took too long");
}

}  // namespace pawl::server
