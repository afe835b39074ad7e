// What a browser sends, into the WebSocket handshake and framer. An input is those bytes.
#include <algorithm>

#include "fuzz/support/target.hpp"
#include "net/websocket_framer.hpp"
#include "net/websocket_handshake.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::fuzz {
namespace {

using protocol::asText;

/// How soon wslay faults an unfinished close frame depends on how it arrives. These pongs are long
/// enough to finish one, and leave a sound stream open.
Bytes withPongs(ByteView frames) {
    Bytes padded(frames.begin(), frames.end());
    for (int pong = 0; pong < 22; ++pong) padded.insert(padded.end(), {0x8A, 0x80, 0, 0, 0, 0});
    return padded;
}

/// The payload, and whether a close or a fault has ended it.
std::pair<Bytes, bool> unwrap(ByteView frames, std::size_t pieceBytes) {
    Bytes answer;
    Bytes payload;
    server::WebSocketFramer framer(answer);
    while (!frames.empty() && !framer.closed()) {
        // In place, as the server does it.
        Bytes piece(frames.data(), frames.data() + std::min(pieceBytes, frames.size()));
        frames = frames.subspan(piece.size());
        const std::size_t size = framer.receive(piece, piece, {});
        require(size <= piece.size(), "a payload is no larger than its frames");
        payload.insert(payload.end(), piece.data(), piece.data() + size);
    }
    return {payload, framer.closed()};
}

}  // namespace

std::vector<Bytes> makeSeeds() {
    constexpr std::string_view request =
        "GET / HTTP/1.1\r\nHost: localhost:7400\r\nOrigin: http://localhost:7400\r\n"
        "Upgrade: websocket\r\nConnection: keep-alive, Upgrade\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: cGF3bCBwYXdsIHBhd2whIQ==\r\n\r\n";
    // A message in two parts with a ping between, and a close.
    const std::vector<Bytes> frames{{0x02, 0x82, 1, 2, 3, 4, 9, 9},
                                    {0x89, 0x81, 0, 0, 0, 0, 7},
                                    {0x80, 0x81, 1, 2, 3, 4, 9},
                                    {0x88, 0x82, 0, 0, 0, 0, 0x03, 0xE8}};
    std::vector<Bytes> seeds{{request.begin(), request.end()}};
    for (const Bytes& frame : frames) {
        seeds.push_back(seeds.back());
        seeds.back().insert(seeds.back().end(), frame.begin(), frame.end());
    }
    return seeds;
}

void mutate(Bytes& input, Mutator& mutator) {
    const std::size_t end = asText(input).find("\r\n\r\n");
    const std::size_t kept = end != std::string_view::npos && mutator.percent(50) ? end + 4 : 0;
    Bytes rest(input.data() + kept, input.data() + input.size());
    mutator.scramble(rest);
    input.resize(kept);
    input.insert(input.end(), rest.begin(), rest.end());
}

void run(ByteView input) {
    static const server::Origins origins{server::ServerOptions{}};
    const auto answer = server::answerHandshake(asText(input), origins);
    if (!answer) return;
    require(answer->refusal.find_first_of("\r\n") == std::string::npos, "a refusal is one line");
    require(answer->refusal.empty() == answer->response.starts_with("HTTP/1.1 101"),
            "the response says what was decided");
    if (!answer->refusal.empty()) return;
    const Bytes frames = withPongs(input.subspan(answer->requestBytes));
    require(unwrap(frames, frames.size()) == unwrap(frames, 1 + frames.size() % 7),
            "frames read the same however their bytes arrive");
}

}  // namespace pawl::fuzz
