// WebSocket on the game port, byte by byte. The web SDK's tests try it with real clients and TLS.
#include <gtest/gtest.h>

#include <thread>

#include "pawl/server/server.hpp"
#include "pawl/server/ticket.hpp"
#include "sockets.hpp"
#include "support/server_process.hpp"

namespace pawl::test {
namespace {

using namespace std::chrono_literals;
using wire::CloseReason;

enum Opcode : std::uint8_t { more = 0, text = 1, binary = 2, closing = 8, ping = 9, pong = 10 };

// The key and its answer are the example in RFC 6455.
constexpr std::string_view upgrade =
    "Upgrade: WebSocket\r\nConnection: keep-alive, Upgrade\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n";
constexpr std::string_view acceptance = "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n";

std::string request(const std::string& headers = "Host: 127.0.0.1\r\n") {
    return "GET / HTTP/1.1\r\n" + std::string(upgrade) + headers + "\r\n";
}

std::string replaced(std::string whole, std::string_view part, std::string_view with) {
    return whole.replace(whole.find(part), part.size(), with);
}

std::string header(Opcode opcode, std::uint64_t size, bool last = true) {
    std::string bytes{static_cast<char>(opcode | (last ? 0x80 : 0))};
    const int extra = size < 126 ? 0 : size < 65536 ? 2 : 8;
    bytes += static_cast<char>(0x80 | (extra == 0 ? size : extra == 2 ? 126 : 127));
    for (int byte = extra - 1; byte >= 0; --byte) bytes += static_cast<char>(size >> (8 * byte));
    return bytes + "mask";
}

std::string masked(std::string payload) {
    for (std::size_t i = 0; i < payload.size(); ++i) {
        payload[i] = static_cast<char>(payload[i] ^ "mask"[i % 4]);
    }
    return payload;
}

std::string frame(Opcode opcode, const std::string& payload, bool last = true) {
    return header(opcode, payload.size(), last) + masked(payload);
}

std::string bytesOf(wire::ClientMessage message) {
    if (auto* hello = std::get_if<wire::Hello>(&message)) {
        hello->protocol = wire::protocolVersion;
        hello->revision = simulationRevision;
    }
    return std::string(protocol::asText(wire::encodeClientFrame(message)));
}

class Browser : public Socket {
public:
    Browser(std::uint16_t port, const std::string& opening) : Socket(port) { write(opening); }
    /// Opens a WebSocket.
    explicit Browser(std::uint16_t port) : Browser(port, request()) {
        EXPECT_PRED2(contains, response(), acceptance);
    }

    std::string response() {
        std::string head;
        while (!head.ends_with("\r\n\r\n")) head += take(1);
        return head;
    }
    int status() { return std::stoi(response().substr(9)); }

    void say(const wire::ClientMessage& message) { write(frame(binary, bytesOf(message))); }

    /// Skips to the next of its kind.
    std::string await(Opcode wanted) {
        while (true) {
            const std::string head = take(2);
            EXPECT_EQ(head[0] & 0xF0, 0x80) << "the server neither fragments nor sets other bits";
            std::size_t size = head[1] & 0xFF;
            if (size >= 126) {
                const std::string digits = take(std::exchange(size, 0) == 126 ? 2 : 8);
                for (const char digit : digits) size = size * 256 + (digit & 0xFF);
            }
            std::string payload = take(size);
            if ((head[0] & 0x0F) == wanted) return payload;
        }
    }

    template <class Message>
    Message await() {
        while (true) {
            const std::string message = await(binary);
            protocol::FrameReader frames(wire::maxServerFrameBytes);
            frames.feed(Bytes(message.begin(), message.end()));
            const auto decoded =
                protocol::decode<wire::ServerMessage>(frames.next().value_or(protocol::ByteView{}));
            EXPECT_EQ(frames.bufferedBytes(), 0) << "a message holds one frame";
            if (const auto* found = std::get_if<Message>(&decoded)) return *found;
        }
    }

    int closeCode() {
        const std::string payload = await(closing);
        EXPECT_TRUE(unread_.empty() && read().empty()) << "the stream ends after a close";
        return payload.empty() ? 0 : (payload[0] & 0xFF) * 256 + (payload[1] & 0xFF);
    }

private:
    std::string take(std::size_t count) {
        while (unread_.size() < count) {
            const Bytes bytes = read();
            if (bytes.empty()) throw std::runtime_error("the server has hung up");
            unread_ += protocol::asText(bytes);
        }
        std::string taken = unread_.substr(0, count);
        unread_.erase(0, count);
        return taken;
    }

    std::string unread_;
};

class WebSocket : public testing::Test {
protected:
    std::uint16_t start() {
        server.reset();
        server = std::make_unique<server::Server>(options);
        return server->port();
    }

    int statusFor(const std::string& host, const std::string& origin) {
        const std::string headers = "Host: " + host + "\r\nOrigin: " + origin + "\r\n";
        return Browser(server->port(), request(headers)).status();
    }

    TemporaryFolder folder;
    server::ServerOptions options{.port = 0,
                                  .httpPort = 0,
                                  .dataFolder = folder.path(),
                                  .mainScene = protocol::readScene(ropeScene, "rope"),
                                  .handshakeMillis = 60'000,
                                  .log = [](server::LogLevel /*level*/, std::string_view) {}};
    std::unique_ptr<server::Server> server;
};

TEST_F(WebSocket, CarriesTheSameConversationAsTcp) {
    Browser browser(start());
    browser.say(wire::Hello{.feed = wire::Feed::viewer});
    EXPECT_EQ(browser.await<wire::Welcome>().room, "main");
    EXPECT_EQ(browser.await<wire::Definitions>().bodies.size(), 3);

    // Large enough for the longest form of a frame's length, both ways.
    const std::vector<Operation> posts(20, PostGameMessage{7, Bytes(4096, 42)});
    browser.say(wire::Submit{.sequence = 1, .operations = posts});
    std::vector<GameMessage> heard;
    while (heard.empty()) heard = browser.await<wire::Events>().messages;
    ASSERT_EQ(heard.size(), posts.size());
    EXPECT_EQ(heard.back().data, Bytes(4096, 42));

    server->closeRoom("main");
    EXPECT_EQ(browser.await<wire::Goodbye>().reason, CloseReason::roomClosed);
    EXPECT_EQ(browser.closeCode(), 1000);
}

TEST_F(WebSocket, TakesFramesHoweverTheyAreCut) {
    const std::uint16_t port = start();
    const std::string hello = bytesOf(wire::Hello{});
    const std::string all = request() + frame(binary, hello.substr(0, 2), false) +
                            frame(ping, "there?") + frame(more, "", false) +
                            frame(more, hello.substr(2) + bytesOf(wire::Ping{5}));
    for (const std::size_t piece : {std::size_t{1}, all.size()}) {
        Browser browser(port, "");
        for (std::size_t at = 0; at < all.size(); at += piece) {
            browser.write(all.substr(at, piece));
            std::this_thread::sleep_for(1ms);
        }
        EXPECT_EQ(browser.status(), 101);
        EXPECT_EQ(browser.await(pong), "there?");
        EXPECT_EQ(browser.await<wire::Pong>().sentMicros, 5);
    }
}

TEST_F(WebSocket, ATcpHelloMayStartLikeARequest) {
    std::string hello = bytesOf(wire::Hello{});
    hello.resize(4 + 256 + 'G');
    hello.replace(0, 2, "G\x01");
    WireClient client(start());
    client.write("G");
    std::this_thread::sleep_for(20ms);
    client.write(hello.substr(1));
    EXPECT_EQ(client.await<wire::Welcome>().room, "main");
}

TEST_F(WebSocket, RunsWhatCameBeforeTheClientsClose) {
    Browser browser(start());
    browser.say(wire::Hello{});
    browser.await<wire::Welcome>();
    browser.write(frame(binary, bytesOf(wire::Submit{.operations = {DestroyBody{"crate"}}})) +
                  frame(closing, "\x03\xE9"));
    EXPECT_EQ(browser.closeCode(), 1001);
    EXPECT_TRUE(eventually([&] { return server->room("main").counts.bodies == 2; }));
}

TEST_F(WebSocket, TakesAnyTargetAndAnyCookie) {
    const std::uint16_t port = start();
    for (const std::string& opening :
         {replaced(request(), "GET /", "GET ?room=a b"), replaced(request(), "GET /", "GET "),
          request("Host: 127.0.0.1 \r\nEmpty:\r\nCookie: a=\x01\xFF\r\n")}) {
        EXPECT_EQ(Browser(port, opening).status(), 101) << opening;
    }
}

TEST_F(WebSocket, RefusesBadHandshakes) {
    const std::uint16_t port = start();
    const std::vector<std::pair<std::string, int>> cases{
        {"GET / HTTP/1.1\r\n\r\n", 426},
        {replaced(request(), "WebSocket\r", "h2c\r"), 426},
        {replaced(request(), ", Upgrade", ""), 426},
        {replaced(request(), "13", "8"), 426},
        {replaced(request(), "dGhl", ""), 400},
        {replaced(request(), "HTTP/1.1", "HTTP/1.0"), 400},
        {request(""), 400},
        {request("Host: 127.0.0.1\r\nOrigin : http://site.example\r\n"), 400},
        {request("Host: 127.0.0.1\r\nX: folded\r\n line\r\n"), 400},
        {request("Host: 127.0.0.1\r\nno colon\r\n"), 400},
        {"GET /" + std::string(20'000, 'x'), 431}};
    for (const auto& [opening, status] : cases) {
        EXPECT_EQ(Browser(port, opening).status(), status) << opening.substr(0, 200);
    }

    options.handshakeMillis = 1000;
    EXPECT_EQ(Browser(start(), "GET / HTTP/1.1\r\n").status(), 408);
    EXPECT_EQ(Browser(server->port()).await<wire::Goodbye>().reason, CloseReason::timeout);
}

TEST_F(WebSocket, LetsInOnlyItsOwnPageAndListedOrigins) {
    options.allowedOrigins = {"HTTPS://Game.example:443/"};
    const std::string game = ":" + std::to_string(start());
    const std::string page = ":" + std::to_string(server->httpPort());
    for (const std::string name : {"127.0.0.1", "localhost", "[::1]"}) {
        EXPECT_EQ(statusFor(name + game, std::string("http://").append(name).append(page)), 101);
    }
    EXPECT_EQ(statusFor("localhost" + game, "http://localhost" + game), 101);
    EXPECT_EQ(statusFor("play.example", "https://game.example"), 101);
    for (const std::string& origin : std::vector<std::string>{
             "", "null", "http://127.0.0.1:1", "http://site.example" + page, "http://game.example",
             "https://game.example.site.example", "https://game.example\r\nOrigin: null"}) {
        EXPECT_EQ(statusFor("127.0.0.1" + game, origin), 403) << origin;
    }
    EXPECT_EQ(statusFor("site.example" + game, "http://site.example" + page), 403) << "rebound";

    options.allowedOrigins = {"*"};
    start();
    EXPECT_EQ(statusFor("127.0.0.1", "http://site.example"), 101);
    for (const char* wrong : {"game.example", "https://game.example/play", "https://*.example"}) {
        options.allowedOrigins = {wrong};
        EXPECT_THROW(start(), Error) << wrong;
    }
}

TEST_F(WebSocket, AsksForATicket) {
    options.secret = testSecret;
    Browser stranger(start());
    stranger.say(wire::Hello{});
    EXPECT_EQ(stranger.await<wire::Goodbye>().reason, CloseReason::unauthorized);

    const auto expiry = std::chrono::system_clock::now() + 10min;
    Browser guest(server->port());
    guest.say(wire::Hello{.ticket = server::signTicket({"main", {"ada", 2}, expiry}, testSecret)});
    EXPECT_EQ(guest.await<wire::Welcome>().team, 2);
}

TEST_F(WebSocket, RefusesAnOversizeFrameFromItsFirstBytes) {
    Browser early(start());
    early.say(wire::Hello{.ticket = std::string(wire::maxHelloBytes, 'x')});
    EXPECT_EQ(early.await<wire::Goodbye>().reason, CloseReason::malformed);

    Browser late(server->port());
    late.say(wire::Hello{});
    late.write(header(binary, wire::maxClientFrameBytes + 5) + masked({"\x01\x00\x10\x00", 4}));
    EXPECT_PRED2(contains, late.await<wire::Goodbye>().message, "larger than the limit");
    EXPECT_EQ(late.closeCode(), 1000);
}

TEST_F(WebSocket, ClosesOnFramesThatBreakItsRules) {
    const std::uint16_t port = start();
    std::string flood;
    for (int count = 0; count < 20'000; ++count) flood += frame(pong, "");
    const std::vector<std::pair<std::string, int>> cases{
        {frame(text, "hello"), 1003},
        {"\x82\x01x", 1002},
        {frame(more, "x"), 1002},
        {frame(binary, "x", false) + frame(binary, "x"), 1002},
        {frame(static_cast<Opcode>(3), "x"), 1002},
        {frame(ping, std::string(126, 'x')), 0},
        {header(binary, std::uint64_t{1} << 40) + "x", 1009},
        {flood, 1008}};
    for (const auto& [bytes, code] : cases) {
        Browser browser(port);
        browser.write(bytes);
        EXPECT_EQ(browser.closeCode(), code);
    }
    EXPECT_TRUE(eventually([&] {
        return contains(http(server->httpPort(), "GET /metrics").body, "\npawl_connections 0");
    }));
}

}  // namespace
}  // namespace pawl::test
