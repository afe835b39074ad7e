#include "admin/client.hpp"

#include <httplib.h>

#include "admin/responses.hpp"
#include "output/print.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::cli {
namespace {

/// The library's own parser of URLs takes no IPv6 address that has a letter in it.
std::unique_ptr<httplib::ClientImpl> clientFor(const std::string& url) {
    const std::regex form(R"((https?://)?(?:([-.\w]+)|\[([:.0-9a-fA-F]+)\])(?::(\d{1,5}))?/?)");
    std::smatch parts;
    if (url.size() > 300 || !std::regex_match(url, parts, form) ||
        (parts[4].matched && std::stoi(parts[4]) > 65535)) {
        throw Error(ErrorCode::invalid, "a server's URL must look like http://127.0.0.1:7401");
    }
    const bool tls = parts[1] == "https://";
    const std::string host = parts[2].str() + parts[3].str();
    const int usualPort = tls ? 443 : 80;
    const int port = parts[4].matched ? std::stoi(parts[4]) : usualPort;
    if (tls) return std::make_unique<httplib::SSLClient>(host, port);
    return std::make_unique<httplib::ClientImpl>(host, port);
}

}  // namespace

void AdminClient::addAddressTo(Subcommand& command) {
    command
        .option("--server", url_, "The server's HTTP port [as PAWL_* says: http://127.0.0.1:7401]")
        .environment("PAWL_SERVER")
        .valueName("URL");
    command.option("--ca", authorities_, "Trust these certificates for https (PEM)")
        .valueName("FILE");
    local_.addTo(command);
}

void AdminClient::addTo(Subcommand& command) {
    addAddressTo(command);
    token_.addTo(command, "admin-token", "PAWL_ADMIN_TOKEN", "If the server needs one");
}

AdminClient AdminClient::forServer(const std::string& url, const std::string& token) const {
    AdminClient other = *this;
    other.url_ = url;
    other.fixedToken_ = token.empty() ? this->token() : token;
    return other;
}

std::string AdminClient::token() const {
    const std::string given = fixedToken_.empty() ? token_.read() : fixedToken_;
    const bool isLocal = url_.empty() || isLoopbackAddress(url_);
    return given.empty() && isLocal ? local_.read().adminToken : given;
}

AdminClient::Response AdminClient::send(const AdminRequest& request, const std::string& token,
                                        int patienceSeconds) const {
    const std::string target = url();
    const std::unique_ptr<httplib::ClientImpl> connection = clientFor(target);
    httplib::ClientImpl& client = *connection;
    client.set_connection_timeout(std::min(10, patienceSeconds));
    client.set_read_timeout(patienceSeconds);
    if (!authorities_.empty()) client.set_ca_cert_path(authorities_);
    // The local server's certificate names its public host, and no one can intercept loopback.
    if (url_.empty() && authorities_.empty() && isLoopbackAddress(target)) {
        client.enable_server_certificate_verification(false);
    }
    if (!token.empty()) client.set_bearer_token_auth(token);

    httplib::Request outgoing;
    outgoing.method = request.method;
    outgoing.path = request.query.empty()
                        ? request.path
                        : httplib::append_query_params(request.path, request.query);
    outgoing.body = request.body;
    outgoing.set_header("Content-Type", "application/octet-stream");
    // A server that refuses a request may close before the body is all sent.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    const httplib::Result result = client.send(outgoing);
    if (!result) {
        throw Error(ErrorCode::io, "no answer from " + target + " (" + to_string(result.error()) +
                                       "); is it the server's HTTP port?");
    }
    return {result->status, result->body};
}

std::string AdminClient::call(const AdminRequest& request) const {
    Response response = send(request, token(), 90);
    if (response.status / 100 == 2) return std::move(response.body);
    throw Error(response.status >= 500 ? ErrorCode::io : ErrorCode::invalid,
                errorMessage(response.body));
}

ProbeAnswer AdminClient::probe(const std::string& path) const {
    const Response response = send({"GET", path}, {}, 4);
    const std::size_t shownBytes = std::min<std::size_t>(response.body.find('\n'), 200);
    return {response.status == 200, protocol::printable(response.body.substr(0, shownBytes))};
}

std::string roomPath(const std::string& room) {
    const auto isSafe = [](char each) {
        return std::isalnum(each & 0xFF) != 0 || each == '-' || each == '_';
    };
    if (room.empty() || !std::ranges::all_of(room, isSafe)) {
        throw Error(ErrorCode::invalid,
                    protocol::quote(room) + " cannot name a room: use letters, digits, - and _");
    }
    return "/rooms/" + room;
}

}  // namespace pawl::cli
