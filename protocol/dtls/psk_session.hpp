// The native lane's use of DTLS, which both of its ends share. docs/datagrams.md has the format.
#pragma once

#include "dtls_session.hpp"

namespace pawl::dtls {

/// The first byte of a native client's packet. RFC 7983 leaves it free of STUN and DTLS.
inline constexpr std::uint8_t nativeMark = 4;
inline constexpr std::size_t laneIdBytes = 8;
inline constexpr std::size_t nativeHeaderBytes = 1 + laneIdBytes;
inline constexpr std::size_t keyBytes = 32;
/// Zeros after the header bring a handshake's packets to this size, which pays for the answer.
inline constexpr std::size_t paddedPacketBytes = 512;

/// The first byte of a message within DTLS.
enum class MessageKind : std::uint8_t {
    datagram,
    /// The server's test of an address: random bytes, for the client to send back in a `response`.
    challenge,
    response,
};

class PskSession : public Session {
public:
    /// Throws Error.
    PskSession(Side side, Bytes key)
        : Session(context(), side, maxPacketBytes - nativeHeaderBytes), key_(std::move(key)) {
        SSL_set_app_data(native(), &key_);
    }

    void send(MessageKind kind, ByteView body) {
        Bytes message(1 + body.size(), static_cast<std::uint8_t>(kind));
        std::copy(body.begin(), body.end(), message.begin() + 1);
        Session::send(message);
    }

private:
    static unsigned giveKey(SSL* ssl, const char* /*identity*/, unsigned char* into,
                            unsigned room) {
        const Bytes& key = *static_cast<const Bytes*>(SSL_get_app_data(ssl));
        if (key.size() > room) return 0;
        std::copy(key.begin(), key.end(), into);
        return static_cast<unsigned>(key.size());
    }

    static unsigned giveIdentityAndKey(SSL* ssl, const char* hint, char* identity,
                                       unsigned /*identityRoom*/, unsigned char* into,
                                       unsigned room) {
        // The packet's header has already named the lane.
        *identity = '\0';
        return giveKey(ssl, hint, into, room);
    }

    static const Context& context() {
        static const Context shared = [] {
            Context made = makeContext();
            // The only suite in OpenSSL with a pre-shared key, forward secrecy by ECDHE and an
            // AEAD.
            if (SSL_CTX_set_cipher_list(made.get(), "ECDHE-PSK-CHACHA20-POLY1305") != 1) {
                ERR_clear_error();
                throw Error(ErrorCode::io, "OpenSSL lacks ECDHE-PSK-CHACHA20-POLY1305");
            }
            SSL_CTX_set_psk_server_callback(made.get(), giveKey);
            SSL_CTX_set_psk_client_callback(made.get(), giveIdentityAndKey);
            return made;
        }();
        return shared;
    }

    Bytes key_;
};

}  // namespace pawl::dtls
