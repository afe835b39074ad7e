#include "net/lane/stun.hpp"

#include <openssl/crypto.h>
#include <openssl/hmac.h>
#include <zlib.h>

#include <algorithm>

#include "pawl/protocol/json_writer.hpp"

namespace pawl::server::stun {
namespace {

constexpr std::size_t headerBytes = 20;
constexpr std::size_t attributeHeaderBytes = 4;
constexpr std::size_t cookieAt = 4;
constexpr std::size_t transactionAt = 8;
constexpr std::array<std::uint8_t, 4> magicCookie{0x21, 0x12, 0xA4, 0x42};

constexpr std::uint16_t usernameAttribute = 0x0006;
constexpr std::uint16_t integrityAttribute = 0x0008;
constexpr std::uint16_t xorMappedAddressAttribute = 0x0020;
constexpr std::uint16_t fingerprintAttribute = 0x8028;

using Integrity = std::array<std::uint8_t, 20>;
using Fingerprint = std::array<std::uint8_t, 4>;

std::uint16_t read16(ByteView bytes, std::size_t at) {
    return static_cast<std::uint16_t>(bytes[at] << 8 | bytes[at + 1]);
}

void write16(std::span<std::uint8_t> bytes, std::size_t at, std::size_t value) {
    bytes[at] = static_cast<std::uint8_t>(value >> 8);
    bytes[at + 1] = static_cast<std::uint8_t>(value);
}

std::size_t padded(std::size_t size) {
    return (size + 3) / 4 * 4;
}

/// Both checks are computed as if the message ended with their own attribute.
Bytes withRoomFor(ByteView before, std::size_t valueBytes) {
    Bytes bytes(before.begin(), before.end());
    write16(bytes, 2, before.size() - headerBytes + attributeHeaderBytes + valueBytes);
    return bytes;
}

Optional<Integrity> integrityOf(ByteView before, std::string_view password) {
    Integrity integrity{};
    const Bytes text = withRoomFor(before, integrity.size());
    if (HMAC(EVP_sha1(), password.data(), static_cast<int>(password.size()), text.data(),
             text.size(), integrity.data(), nullptr) == nullptr) {
        return std::nullopt;
    }
    return integrity;
}

Fingerprint fingerprintOf(ByteView before) {
    Fingerprint fingerprint{};
    const Bytes text = withRoomFor(before, fingerprint.size());
    const auto sum = crc32_z(0, text.data(), text.size()) ^ 0x5354554EU;
    write16(fingerprint, 0, sum >> 16);
    write16(fingerprint, 2, sum);
    return fingerprint;
}

bool hasBindingHeader(ByteView datagram) {
    if (datagram.size() < headerBytes || read16(datagram, 2) != datagram.size() - headerBytes)
        return false;
    const Type type{read16(datagram, 0)};
    return (type == Type::request || type == Type::success || type == Type::error) &&
           std::ranges::equal(datagram.subspan(cookieAt, magicCookie.size()), magicCookie);
}

}  // namespace

std::string_view Message::receiver() const {
    return username.substr(0, username.find(':'));
}

bool Message::isSignedWith(std::string_view password) const {
    if (integrity.size() != Integrity{}.size()) return false;
    const auto expected = integrityOf(covered, password);
    return expected && CRYPTO_memcmp(expected->data(), integrity.data(), integrity.size()) == 0;
}

Optional<Message> parse(ByteView datagram) {
    if (!hasBindingHeader(datagram)) return std::nullopt;
    Message message{Type{read16(datagram, 0)}};
    std::copy_n(&datagram[transactionAt], message.transaction.size(), message.transaction.begin());
    for (std::size_t at = headerBytes; at + attributeHeaderBytes <= datagram.size();) {
        const std::uint16_t attribute = read16(datagram, at);
        const std::size_t size = read16(datagram, at + 2);
        const std::size_t end = at + attributeHeaderBytes + padded(size);
        if (end > datagram.size()) break;
        const ByteView before = datagram.first(at);
        const ByteView value = datagram.subspan(at + attributeHeaderBytes, size);
        at = end;
        if (attribute == fingerprintAttribute) {
            if (end != datagram.size() || !std::ranges::equal(value, fingerprintOf(before))) break;
            return message;
        }
        // Anyone could have added what follows the signature.
        if (!message.covered.empty()) continue;
        if (attribute == usernameAttribute) message.username = protocol::asText(value);
        if (attribute == integrityAttribute) {
            message.integrity = value;
            message.covered = before;
        }
    }
    return std::nullopt;
}

Writer::Writer(Type type, const Transaction& transaction) : bytes_(headerBytes) {
    write16(bytes_, 0, static_cast<std::size_t>(type));
    std::ranges::copy(magicCookie, &bytes_[cookieAt]);
    std::ranges::copy(transaction, &bytes_[transactionAt]);
}

Writer& Writer::username(std::string_view name) {
    add(usernameAttribute, Bytes(name.begin(), name.end()));
    return *this;
}

Writer& Writer::mappedAddress(ByteView address, std::uint16_t port) {
    Bytes value(4 + address.size());
    write16(value, 0, address.size() == 4 ? 1 : 2);
    write16(value, 2, port ^ read16(magicCookie, 0));
    // The mask is the cookie, and then the transaction.
    for (std::size_t at = 0; at < address.size(); ++at)
        value[4 + at] = address[at] ^ bytes_[cookieAt + at];
    add(xorMappedAddressAttribute, value);
    return *this;
}

Writer& Writer::sign(std::string_view password) {
    if (const auto integrity = integrityOf(bytes_, password)) add(integrityAttribute, *integrity);
    return *this;
}

Bytes Writer::finish() {
    add(fingerprintAttribute, fingerprintOf(bytes_));
    return std::move(bytes_);
}

void Writer::add(std::uint16_t attribute, ByteView value) {
    const std::size_t at = bytes_.size();
    bytes_.resize(at + attributeHeaderBytes + padded(value.size()));
    write16(bytes_, 2, bytes_.size() - headerBytes);
    write16(bytes_, at, attribute);
    write16(bytes_, at + 2, value.size());
    std::ranges::copy(value, bytes_.data() + at + attributeHeaderBytes);
}

}  // namespace pawl::server::stun
