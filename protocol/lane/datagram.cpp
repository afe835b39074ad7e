#include "lane/datagram.hpp"

namespace pawl::protocol::lane {
namespace {

/// So a number is below 2 to the 56, and sums of them cannot overflow.
constexpr std::size_t maxNumberBytes = 8;

void appendNumber(Bytes& to, std::uint64_t number) {
    for (; number >= 0x80; number >>= 7U) to.push_back(static_cast<std::uint8_t>(number | 0x80U));
    to.push_back(static_cast<std::uint8_t>(number));
}

/// Takes LEB128 from the front of `bytes`. False if it is cut short or too long.
bool takeNumber(ByteView& bytes, std::uint64_t& number) {
    number = 0;
    for (std::size_t index = 0; index < maxNumberBytes && index < bytes.size(); ++index) {
        number |= std::uint64_t{bytes[index] & 0x7FU} << (7 * index);
        if (bytes[index] < 0x80) {
            bytes = bytes.subspan(index + 1);
            return true;
        }
    }
    return false;
}

bool takeHeader(ByteView& bytes, Header& header) {
    std::uint64_t kind = 0;
    Receipt& receipt = header.receipt;
    for (std::uint64_t* number : {&kind, &header.number, &receipt.newest, &receipt.heldMillis,
                                  &receipt.missing, &header.acknowledged}) {
        if (!takeNumber(bytes, *number)) return false;
    }
    header.probe = kind == 1;
    return kind <= 1 && header.number > 0 && receipt.heldMillis <= maxHeldMillis &&
           receipt.missing >> receiptSpan == 0;
}

}  // namespace

void appendHeader(Bytes& datagram, const Header& header) {
    const Receipt& receipt = header.receipt;
    appendNumber(datagram, header.probe ? 1 : 0);
    for (const std::uint64_t number : {header.number, receipt.newest, receipt.heldMillis,
                                       receipt.missing, header.acknowledged}) {
        appendNumber(datagram, number);
    }
}

void appendRange(Bytes& datagram, const StreamRange& range) {
    appendNumber(datagram, range.offset);
    appendNumber(datagram, range.bytes.size());
    datagram.insert(datagram.end(), range.bytes.begin(), range.bytes.end());
}

Optional<Datagram> parseDatagram(ByteView bytes) {
    Datagram datagram;
    if (bytes.size() > maxLanePacketBytes || !takeHeader(bytes, datagram.header)) return {};
    while (!bytes.empty()) {
        std::uint64_t offset = 0;
        std::uint64_t size = 0;
        if (!takeNumber(bytes, offset) || !takeNumber(bytes, size)) return {};
        if (size == 0 || size > bytes.size()) return {};
        datagram.ranges.push_back({offset, bytes.first(static_cast<std::size_t>(size))});
        bytes = bytes.subspan(static_cast<std::size_t>(size));
    }
    return datagram;
}

}  // namespace pawl::protocol::lane
