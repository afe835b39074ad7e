// Bits, most significant first, and exponential Golomb codes (Teuhola 1978) over them.
#pragma once

#include <span>

#include "pawl/types.hpp"

namespace pawl {

constexpr unsigned bitWidth(std::uint64_t value) {
    return value == 0 ? 0 : 64 - static_cast<unsigned>(__builtin_clzll(value));
}

/// 0, -1, 1, -2 become 0, 1, 2, 3.
constexpr std::uint64_t zigzag(std::int64_t value) {
    const auto twice = static_cast<std::uint64_t>(value) << 1U;
    return value < 0 ? ~twice : twice;
}
constexpr std::int64_t unzigzag(std::uint64_t value) {
    return static_cast<std::int64_t>((value & 1U) != 0 ? ~(value >> 1U) : value >> 1U);
}

class BitWriter {
public:
    void bits(std::uint64_t value, unsigned count) {
        while (count > 0) {
            if (freeBits_ == 0) {
                bytes_.push_back(0);
                freeBits_ = 8;
            }
            const unsigned taken = count < freeBits_ ? count : freeBits_;
            count -= taken;
            freeBits_ -= taken;
            const std::uint64_t piece = (value >> count) & ((1U << taken) - 1);
            bytes_.back() |= static_cast<std::uint8_t>(piece << freeBits_);
        }
    }
    void flag(bool value) { bits(value ? 1 : 0, 1); }
    /// `value` plus 2 to the `order` must be below 2 to the 62.
    void golomb(std::uint64_t value, unsigned order = 0) {
        const std::uint64_t raised = value + (std::uint64_t{1} << order);
        const unsigned width = bitWidth(raised);
        bits(0, width - 1 - order);
        bits(raised, width);
    }
    /// From the start of the next byte.
    void wholeBytes(std::span<const std::uint8_t> more) {
        freeBits_ = 0;
        bytes_.insert(bytes_.end(), more.begin(), more.end());
    }
    void reserve(std::size_t byteCount) { bytes_.reserve(byteCount); }
    void append(const BitWriter& other) {
        for (std::size_t i = 0; i < other.bytes_.size(); ++i) {
            const unsigned unused = i + 1 == other.bytes_.size() ? other.freeBits_ : 0;
            bits(unsigned{other.bytes_[i]} >> unused, 8 - unused);
        }
    }
    Bytes take() { return std::move(bytes_); }

private:
    Bytes bytes_;
    unsigned freeBits_ = 0;
};

/// Throws Error at the end of its bytes, and on a number too long to have been written.
class BitReader {
public:
    explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}

    [[nodiscard]] std::uint64_t remaining() const {
        return std::uint64_t{bytes_.size()} * 8 - position_;
    }
    std::uint64_t bits(unsigned count) {
        if (count > remaining()) throw Error(ErrorCode::corrupt, "the bits end too soon");
        std::uint64_t value = 0;
        while (count > 0) {
            const unsigned byte = bytes_[static_cast<std::size_t>(position_ / 8)];
            const unsigned unread = 8 - static_cast<unsigned>(position_ % 8);
            const unsigned taken = count < unread ? count : unread;
            value = (value << taken) | ((byte >> (unread - taken)) & ((1U << taken) - 1));
            count -= taken;
            position_ += taken;
        }
        return value;
    }
    [[nodiscard]] std::span<const std::uint8_t> unreadBytes() const {
        return bytes_.subspan(static_cast<std::size_t>((position_ + 7) / 8));
    }
    /// From the start of the next byte.
    std::span<const std::uint8_t> wholeBytes(std::size_t count) {
        const auto rest = unreadBytes();
        if (count > rest.size()) throw Error(ErrorCode::corrupt, "the bits end too soon");
        position_ = std::uint64_t{bytes_.size() - rest.size() + count} * 8;
        return rest.first(count);
    }
    bool flag() { return bits(1) != 0; }
    std::uint64_t golomb(unsigned order = 0) {
        unsigned width = order;
        while (!flag()) ++width;
        if (width >= 62) throw Error(ErrorCode::corrupt, "a number is too long");
        return (std::uint64_t{1} << width) + bits(width) - (std::uint64_t{1} << order);
    }

private:
    std::span<const std::uint8_t> bytes_;
    std::uint64_t position_ = 0;
};

}  // namespace pawl
