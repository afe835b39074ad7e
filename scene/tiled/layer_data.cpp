#include "tiled/layer_data.hpp"

#define ZLIB_CONST
#include <zlib.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <algorithm>
#include <charconv>
#include <jwt/base64.hpp>

#include "codec/bytes.hpp"

namespace pawl::tiled {
namespace {

class GidReader {
public:
    GidReader(const Element& holder, const Node& data, std::size_t count)
        : holder_(&holder), data_(&data), count_(count) {}

    [[nodiscard]] std::vector<Gid> fromList() const {
        requireCount(data_->size());
        std::vector<Gid> gids;
        gids.reserve(count_);
        for (const Node& each : *data_) {
            gids.push_back(static_cast<Gid>(holder_->toWhole(each, "data", gidRange)));
        }
        return gids;
    }

    [[nodiscard]] std::vector<Gid> fromCsv() const {
        const std::string_view all = holder_->document().text(*data_);
        std::vector<Gid> gids;
        gids.reserve(count_);
        std::size_t found = 0;
        for (std::string_view rest = trimmed(all); !rest.empty(); ++found) {
            const std::size_t comma = std::min(rest.find(','), rest.size());
            const std::string_view digits = trimmed(rest.substr(0, comma));
            Gid gid = 0;
            const auto [end, error] =
                std::from_chars(digits.data(), digits.data() + digits.size(), gid);
            if (error != std::errc{} || end != digits.data() + digits.size()) {
                const auto lines = std::count(all.begin(), digits.begin(), '\n');
                holder_->failOn(data_->line + static_cast<std::uint32_t>(lines), ErrorCode::invalid,
                                quote(digits) + " is no tile's number; the data must be whole " +
                                    "numbers with commas between");
            }
            if (found < count_) gids.push_back(gid);
            rest.remove_prefix(std::min(comma + 1, rest.size()));
        }
        requireCount(found);
        return gids;
    }

    [[nodiscard]] std::vector<Gid> fromBase64(std::string_view compression) const {
        std::string bytes = decoded();
        if (compression == "zlib" || compression == "gzip") {
            bytes = inflated(bytes, compression);
        } else if (compression == "zstd") {
            bytes = fromZstd(bytes);
        } else if (!compression.empty()) {
            refuse("unknown compression " + quote(compression) + "; use zlib, gzip or zstd");
        }
        if (bytes.size() % sizeof(Gid) != 0) {
            refuse("the data has " + toJson(bytes.size()) + " bytes, and each tile takes 4");
        }
        requireCount(bytes.size() / sizeof(Gid));
        std::vector<Gid> gids(count_);
        for (std::size_t i = 0; i < count_; ++i) gids[i] = load<Gid>(&bytes[i * sizeof(Gid)]);
        return gids;
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const {
        holder_->failOn(data_->line, ErrorCode::invalid, cause);
    }

    [[noreturn]] void refuseCount(const std::string& found) const {
        refuse("the data has " + found + " tiles, but the width and height make " + toJson(count_));
    }

    void requireCount(std::size_t found) const {
        if (found != count_) refuseCount(toJson(found));
    }

    /// The decoder takes no white space, and checks nothing.
    [[nodiscard]] std::string decoded() const {
        std::string digits(holder_->document().text(*data_));
        std::erase_if(digits,
                      [](char each) { return each == ' ' || (each >= '\t' && each <= '\r'); });
        digits.erase(digits.find_last_not_of('=') + 1);
        const auto stray = std::ranges::find_if(
            digits, [](char each) { return jwt::DMap().at(static_cast<std::uint8_t>(each)) < 0; });
        if (stray != digits.end()) {
            refuse("the data is not Base64, as it has " + quote(std::string(1, *stray)));
        }
        digits.append((4 - digits.size() % 4) % 4, '=');
        return digits.empty() ? digits : jwt::base64_decode(digits.data(), digits.size());
    }

    [[nodiscard]] std::string inflated(std::string_view packed, std::string_view name) const {
        // One byte too many shows that there is more.
        std::string plain(count_ * sizeof(Gid) + 1, '\0');
        z_stream stream{};
        stream.next_in = reinterpret_cast<const Bytef*>(packed.data());
        stream.avail_in = static_cast<uInt>(packed.size());
        stream.next_out = reinterpret_cast<Bytef*>(plain.data());
        stream.avail_out = static_cast<uInt>(plain.size());
        constexpr int eitherHeader = 32;
        if (inflateInit2(&stream, MAX_WBITS + eitherHeader) != Z_OK) throw std::bad_alloc();
        const int status = inflate(&stream, Z_FINISH);
        const char* cause = stream.msg == nullptr ? "it is cut short" : stream.msg;
        inflateEnd(&stream);
        if (stream.avail_out == 0) refuseCount("more than " + toJson(count_));
        if (status != Z_STREAM_END)
            refuse("the " + std::string(name) + " data is damaged: " + cause);
        plain.resize(stream.total_out);
        return plain;
    }

    /// A frame need not state its size.
    [[nodiscard]] std::string fromZstd(std::string_view packed) const {
        std::string plain(count_ * sizeof(Gid), '\0');
        const std::size_t size =
            ZSTD_decompress(plain.data(), plain.size(), packed.data(), packed.size());
        if (ZSTD_getErrorCode(size) == ZSTD_error_dstSize_tooSmall) {
            refuseCount("more than " + toJson(count_));
        }
        if (ZSTD_isError(size) != 0) {
            refuse(std::string("the zstd data is damaged: ") + ZSTD_getErrorName(size));
        }
        plain.resize(size);
        return plain;
    }

    const Element* holder_;
    const Node* data_;
    std::size_t count_;
};

}  // namespace

std::vector<Gid> readGids(const Element& layer, const Element& holder, std::size_t count) {
    const Node* data = holder.find("data");
    if (data == nullptr) holder.fail(ErrorCode::invalid, "\"data\" is missing");
    const GidReader reader(holder, *data, count);
    if (data->type == Node::Type::array) return reader.fromList();
    if (data->type != Node::Type::text) holder.mismatch(*data, "data", "a list or Base64");
    const std::string_view encoding = layer.text("encoding");
    if (encoding == "base64") return reader.fromBase64(layer.text("compression"));
    if (encoding == "csv" || encoding.empty()) return reader.fromCsv();
    layer.fail(ErrorCode::invalid, "unknown encoding " + quote(encoding) + "; use csv or base64");
}

}  // namespace pawl::tiled
