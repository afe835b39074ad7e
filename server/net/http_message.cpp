#include "net/http_message.hpp"

#include "net/site_guard.hpp"

namespace pawl::server {

struct RequestParser::Callbacks {
    static RequestParser& of(http_parser* parser) {
        return *static_cast<RequestParser*>(parser->data);
    }

    static int onTarget(http_parser* parser, const char* bytes, std::size_t size) {
        of(parser).head_.target.append(bytes, size);
        return 0;
    }

    static int onName(http_parser* parser, const char* bytes, std::size_t size) {
        RequestParser& self = of(parser);
        // What follows the head is a chunked body's trailer, which is not used.
        if (self.hasHead_) return 0;
        if (!std::exchange(self.inName_, true)) self.head_.headers.emplace_back();
        const std::string piece(bytes, size);
        self.head_.headers.back().first += lowerCase(piece);
        // The library allows a space in a name, which HTTP forbids.
        return piece.find(' ') == std::string::npos ? 0 : -1;
    }

    static int onValue(http_parser* parser, const char* bytes, std::size_t size) {
        RequestParser& self = of(parser);
        self.inName_ = false;
        if (!self.hasHead_) self.head_.headers.back().second.append(bytes, size);
        return 0;
    }

    static int onHead(http_parser* parser) {
        RequestHead& head = of(parser).head_;
        head.method = http_method_str(static_cast<http_method>(parser->method));
        head.version =
            std::to_string(parser->http_major) + "." + std::to_string(parser->http_minor);
        for (auto& [name, value] : head.headers) value.erase(value.find_last_not_of(" \t") + 1);
        of(parser).hasHead_ = true;
        return 0;
    }

    static int onBody(http_parser* parser, const char* bytes, std::size_t size) {
        of(parser).body_.append(bytes, size);
        return 0;
    }

    static int onEnd(http_parser* parser) {
        of(parser).finished_ = true;
        http_parser_pause(parser, 1);
        return 0;
    }
};

RequestParser::RequestParser() {
    http_parser_init(&parser_, HTTP_REQUEST);
    // A browser sends the cookies of every port of a host, whatever bytes they hold.
    parser_.lenient_http_headers = 1;
}

bool RequestParser::feed(std::string_view bytes) {
    http_parser_settings settings{};
    settings.on_url = Callbacks::onTarget;
    settings.on_header_field = Callbacks::onName;
    settings.on_header_value = Callbacks::onValue;
    settings.on_headers_complete = Callbacks::onHead;
    settings.on_body = Callbacks::onBody;
    settings.on_message_complete = Callbacks::onEnd;
    parser_.data = this;
    // The library takes no bytes to mean the end of the stream.
    if (!bytes.empty()) http_parser_execute(&parser_, &settings, bytes.data(), bytes.size());
    return finished_ || parser_.http_errno == HPE_OK;
}

std::string responseHead(const HttpResponse& response) {
    std::map<std::string, std::string> headers = response.headers;
    headers.insert({{"Connection", "close"},
                    {"Content-Length", std::to_string(response.body.size())},
                    {"Content-Type", response.contentType},
                    {"X-Content-Type-Options", "nosniff"}});
    std::string head = "HTTP/1.1 " + std::to_string(response.status) + " " +
                       http_status_str(static_cast<http_status>(response.status)) + "\r\n";
    for (const auto& [name, value] : headers) {
        head.append(name).append(": ").append(value).append("\r\n");
    }
    return head + "\r\n";
}

}  // namespace pawl::server
