#include "net/content_coding.hpp"

#include <brotli/decode.h>
#include <zlib.h>

#include <array>
#include <memory>

namespace pawl::server {
namespace {

Optional<std::string> decodeZlib(std::string& body, std::size_t maxBytes) {
    constexpr int zlibOrGzipHeader = 32;
    z_stream stream{};
    if (inflateInit2(&stream, MAX_WBITS + zlibOrGzipHeader) != Z_OK) return std::nullopt;
    const std::unique_ptr<z_stream, decltype(&inflateEnd)> owner(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(body.data());
    stream.avail_in = static_cast<uInt>(body.size());
    std::string plain;
    std::array<Bytef, 16 << 10> piece{};
    for (int status = Z_OK; status != Z_STREAM_END && plain.size() <= maxBytes;) {
        stream.next_out = piece.data();
        stream.avail_out = piece.size();
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) return std::nullopt;
        plain.append(piece.data(), stream.next_out);
    }
    return plain;
}

Optional<std::string> decodeBrotli(const std::string& body, std::size_t maxBytes) {
    const std::unique_ptr<BrotliDecoderState, decltype(&BrotliDecoderDestroyInstance)> state(
        BrotliDecoderCreateInstance(nullptr, nullptr, nullptr), BrotliDecoderDestroyInstance);
    if (!state) return std::nullopt;
    const auto* input = reinterpret_cast<const std::uint8_t*>(body.data());
    std::size_t unread = body.size();
    std::string plain;
    std::array<std::uint8_t, 16 << 10> piece{};
    while (plain.size() <= maxBytes) {
        std::uint8_t* end = piece.data();
        std::size_t room = piece.size();
        const BrotliDecoderResult result =
            BrotliDecoderDecompressStream(state.get(), &unread, &input, &room, &end, nullptr);
        plain.append(piece.data(), end);
        if (result == BROTLI_DECODER_RESULT_SUCCESS) break;
        if (result != BROTLI_DECODER_RESULT_NEEDS_MORE_OUTPUT) return std::nullopt;
    }
    return plain;
}

}  // namespace

Optional<std::string> decodeContent(std::string body, std::string_view coding,
                                    std::size_t maxBytes) {
    if (body.empty()) return body;
    if (coding == "gzip" || coding == "deflate") return decodeZlib(body, maxBytes);
    if (coding == "br") return decodeBrotli(body, maxBytes);
    return body;
}

}  // namespace pawl::server
