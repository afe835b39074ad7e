// OpenSSL's DTLS 1.2 with no socket: packets in, packets out. The server and the native client both
// include it, so that pawl::protocol itself needs no OpenSSL.
#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <algorithm>
#include <chrono>
#include <memory>
#include <utility>
#include <vector>

#include "pawl/protocol/codec.hpp"

namespace pawl::dtls {

using protocol::ByteView;

/// Of a UDP payload. With its headers it fits IPv6's least MTU of 1,280, so it is never fragmented.
inline constexpr std::size_t maxPacketBytes = 1200;
inline constexpr std::size_t recordHeaderBytes = 13;

enum class Side : std::uint8_t { client, server };

using Context = std::shared_ptr<SSL_CTX>;

/// With no ciphers or credentials yet. Throws Error.
inline Context makeContext() {
    Context context(SSL_CTX_new(DTLS_method()), SSL_CTX_free);
    if (!context) throw Error(ErrorCode::io, "OpenSSL has no DTLS");
    SSL_CTX_set_min_proto_version(context.get(), DTLS1_2_VERSION);
    SSL_CTX_set_max_proto_version(context.get(), DTLS1_2_VERSION);
    SSL_CTX_set_session_cache_mode(context.get(), SSL_SESS_CACHE_OFF);
    SSL_CTX_set_options(context.get(),
                        SSL_OP_NO_QUERY_MTU | SSL_OP_NO_TICKET | SSL_OP_NO_RENEGOTIATION);
    return context;
}

class Session {
public:
    /// No packet that it makes is over `packetBytes`. Throws Error.
    Session(const Context& context, Side side, std::size_t packetBytes = maxPacketBytes)
        : ssl_(SSL_new(context.get()), SSL_free), packetBytes_(packetBytes) {
        BIO* bio = ssl_ ? BIO_new(packetMethod()) : nullptr;
        if (bio == nullptr) throw Error(ErrorCode::io, "OpenSSL cannot start a DTLS session");
        BIO_set_data(bio, this);
        BIO_set_init(bio, 1);
        SSL_set_bio(native(), bio, bio);
        SSL_set_mtu(native(), static_cast<long>(packetBytes));
        DTLS_set_timer_cb(native(), [](SSL* /*ssl*/, unsigned lastMicros) {
            return std::clamp(2 * lastMicros, 250'000U, 4'000'000U);
        });
        side == Side::client ? SSL_set_connect_state(native()) : SSL_set_accept_state(native());
    }
    Session(const Session&) = delete;
    Session(Session&&) = delete;
    Session& operator=(const Session&) = delete;
    Session& operator=(Session&&) = delete;
    ~Session() = default;

    [[nodiscard]] SSL* native() const { return ssl_.get(); }
    [[nodiscard]] bool established() const { return established_ && !failed_; }
    /// For good: the handshake was refused or timed out, or the peer has closed.
    [[nodiscard]] bool failed() const { return failed_; }

    /// Makes a client's first packet.
    void start() {
        ERR_clear_error();
        check(SSL_do_handshake(native()));
    }

    /// Returns the messages in it, each of them authentic and never seen before.
    std::vector<Bytes> receive(ByteView packet) {
        std::vector<Bytes> messages;
        if (failed_ || !hasWholeRecords(packet)) return messages;
        incoming_ = packet;
        std::array<std::uint8_t, 2048> message;
        // Each pass uses up a record, of this packet or of those held back during the handshake.
        for (;;) {
            ERR_clear_error();
            const int size = SSL_read(native(), message.data(), static_cast<int>(message.size()));
            if (!check(size)) break;
            messages.emplace_back(message.begin(), message.begin() + size);
        }
        incoming_ = {};
        return messages;
    }

    /// Drops a message that is empty, does not fit a packet or comes before the handshake's end.
    void send(ByteView message) {
        if (!established() || message.empty() || message.size() > DTLS_get_data_mtu(native())) {
            return;
        }
        ERR_clear_error();
        check(SSL_write(native(), message.data(), static_cast<int>(message.size())));
    }

    /// What the other calls have made. Take them after each.
    std::vector<Bytes> takePackets() { return std::exchange(outgoing_, {}); }

    /// How soon to call `retransmit`. OpenSSL times the handshake by its own clock.
    [[nodiscard]] Optional<std::chrono::microseconds> timeout() const {
        timeval left{};
        if (failed_ || established_ || DTLSv1_get_timeout(native(), &left) != 1) return {};
        return std::chrono::seconds(left.tv_sec) + std::chrono::microseconds(left.tv_usec);
    }

    /// Does nothing before it is due.
    void retransmit() {
        if (failed_ || established_) return;
        failed_ = DTLSv1_handle_timeout(native()) < 0;
        ERR_clear_error();
    }

private:
    bool check(int result) {
        if (result <= 0 && SSL_get_error(native(), result) != SSL_ERROR_WANT_READ) {
            failed_ = true;
            // TLS streams on this thread share the queue of errors.
            ERR_clear_error();
        }
        established_ = established_ || SSL_is_init_finished(native()) == 1;
        return result > 0;
    }

    /// OpenSSL 3.0 ignores a forged record, unless it is too short to hold the cipher's tag: then
    /// it ends the session.
    [[nodiscard]] bool hasWholeRecords(ByteView packet) const {
        const std::size_t leastSealed =
            established_ ? packetBytes_ - DTLS_get_data_mtu(native()) : recordHeaderBytes;
        while (packet.size() >= recordHeaderBytes) {
            const bool sealed = packet[3] != 0 || packet[4] != 0;
            const std::size_t size =
                recordHeaderBytes + (std::size_t{packet[11]} << 8U) + packet[12];
            if (size > packet.size() || (sealed && size < leastSealed)) return false;
            packet = packet.subspan(size);
        }
        return packet.empty();
    }

    static int readPacket(BIO* bio, char* into, int room) {
        const ByteView packet =
            std::exchange(static_cast<Session*>(BIO_get_data(bio))->incoming_, {});
        BIO_clear_retry_flags(bio);
        if (packet.empty() || packet.size() > static_cast<std::size_t>(room)) {
            BIO_set_retry_read(bio);
            return -1;
        }
        std::copy(packet.begin(), packet.end(), into);
        return static_cast<int>(packet.size());
    }

    static int writePacket(BIO* bio, const char* bytes, int size) {
        static_cast<Session*>(BIO_get_data(bio))->outgoing_.emplace_back(bytes, bytes + size);
        return size;
    }

    /// OpenSSL's own memory BIO would run packets together.
    static const BIO_METHOD* packetMethod() {
        static const BIO_METHOD* const method = [] {
            BIO_METHOD* made = BIO_meth_new(BIO_get_new_index() | BIO_TYPE_SOURCE_SINK, "packets");
            if (made == nullptr) throw std::bad_alloc();
            BIO_meth_set_read(made, readPacket);
            BIO_meth_set_write(made, writePacket);
            BIO_meth_set_ctrl(made, [](BIO* /*bio*/, int command, long /*number*/, void* /*data*/) {
                return command == BIO_CTRL_FLUSH ? 1L : 0L;
            });
            return made;
        }();
        return method;
    }

    std::unique_ptr<SSL, void (*)(SSL*)> ssl_;
    std::size_t packetBytes_;
    ByteView incoming_;
    std::vector<Bytes> outgoing_;
    bool established_ = false;
    bool failed_ = false;
};

}  // namespace pawl::dtls
