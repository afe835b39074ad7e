#include "net/lane/webrtc_path.hpp"

#include <openssl/x509.h>

#include "dtls_session.hpp"
#include "net/lane/data_channel.hpp"
#include "net/lane/ice_lite.hpp"

namespace pawl::server {
namespace {

/// AES-GCM adds a nonce of 8 bytes and a tag of 16.
constexpr std::size_t sctpPacketBytes = dtls::maxPacketBytes - dtls::recordHeaderBytes - 24;
constexpr std::chrono::milliseconds sctpTimerInterval{200};

/// Gives the context a self-signed certificate, and returns its SHA-256. A browser trusts it for
/// that digest alone, whatever its name and dates.
Bytes certify(SSL_CTX* context) {
    const std::unique_ptr<EVP_PKEY, void (*)(EVP_PKEY*)> key(
        EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
    const std::unique_ptr<X509, void (*)(X509*)> owned(X509_new(), X509_free);
    X509* certificate = owned.get();
    constexpr long daySeconds = 24L * 60 * 60;
    constexpr std::array<unsigned char, 4> name{'p', 'a', 'w', 'l'};
    Bytes digest(SHA256_DIGEST_LENGTH);
    const bool made =
        key && owned && X509_set_version(certificate, X509_VERSION_3) == 1 &&
        ASN1_INTEGER_set(X509_get_serialNumber(certificate), 1) == 1 &&
        X509_gmtime_adj(X509_getm_notBefore(certificate), -daySeconds) != nullptr &&
        X509_gmtime_adj(X509_getm_notAfter(certificate), 3650 * daySeconds) != nullptr &&
        X509_NAME_add_entry_by_NID(X509_get_subject_name(certificate), NID_commonName, MBSTRING_ASC,
                                   name.data(), name.size(), -1, 0) == 1 &&
        X509_set_issuer_name(certificate, X509_get_subject_name(certificate)) == 1 &&
        X509_set_pubkey(certificate, key.get()) == 1 &&
        X509_sign(certificate, key.get(), EVP_sha256()) > 0 &&
        X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) == 1 &&
        SSL_CTX_use_certificate(context, certificate) == 1 &&
        SSL_CTX_use_PrivateKey(context, key.get()) == 1 &&
        SSL_CTX_set_cipher_list(context, "ECDHE-ECDSA-AES128-GCM-SHA256") == 1;
    if (!made) throw Error(ErrorCode::io, "OpenSSL cannot make a certificate for WebRTC");
    return digest;
}

class WebRtcPath final : public SecurePath {
public:
    WebRtcPath(const dtls::Context& context, wire::LaneOffer& offer, PathHost& host)
        : host_(host), ice_(offer, host), session_(context, dtls::Side::server), key_(offer.key) {}

    void receive(const Route& from, protocol::ByteView packet, Time now) override {
        if (packet.empty() || session_.failed()) return;
        // RFC 7983 tells STUN from DTLS by the first byte.
        if (packet[0] <= 3) {
            ice_.receive(from, packet);
            return;
        }
        if (!ice_.isReal(from)) return;
        const bool shakingHands = !session_.established();
        const std::vector<Bytes> records = session_.receive(packet);
        // Only a new and authentic record moves an open path.
        if ((shakingHands || !records.empty()) && route_ != from) {
            route_ = from;
            host_.prove(from);
        }
        if (shakingHands && session_.established()) openChannel();
        for (const Bytes& record : records) read(record);
        flush(now);
    }

    void send(protocol::ByteView datagram, Time now) override {
        if (isUp() && channel_->send(datagram)) flush(now);
    }

    [[nodiscard]] bool isUp() const override { return hasKey_ && session_.established(); }

    [[nodiscard]] Optional<Time> nextWake(Time now) const override {
        if (channel_ && session_.established()) return flushed_ + sctpTimerInterval;
        const auto left = session_.timeout();
        return left ? Optional<Time>(now + *left) : std::nullopt;
    }

    void wake(Time now) override {
        session_.retransmit();
        flush(now);
    }

private:
    void openChannel() {
        try {
            channel_ = std::make_unique<DataChannel>(sctpPacketBytes);
        } catch (const Error&) {
            // The path stays down, and the connection goes on without it.
            channel_.reset();
        }
    }

    void read(protocol::ByteView record) {
        if (!channel_) return;
        for (const Bytes& message : channel_->receive(record)) {
            // The browser repeats the key until it hears from the lane.
            if (message.size() == key_.size() &&
                CRYPTO_memcmp(message.data(), key_.data(), key_.size()) == 0) {
                hasKey_ = true;
            } else if (hasKey_) {
                host_.deliver(message);
            }
        }
    }

    void flush(Time now) {
        flushed_ = now;
        if (channel_) {
            for (const Bytes& packet : channel_->takePackets(now)) session_.send(packet);
        }
        for (const Bytes& packet : session_.takePackets()) {
            if (route_) host_.sendPacket(*route_, packet);
        }
    }

    PathHost& host_;
    IceLite ice_;
    dtls::Session session_;
    std::unique_ptr<DataChannel> channel_;
    Bytes key_;
    bool hasKey_ = false;
    Optional<Route> route_;
    Time flushed_{};
};

class WebRtcPathKind final : public PathKind {
public:
    [[nodiscard]] Optional<LaneId> laneOf(protocol::ByteView packet) const override {
        return IceLite::laneOf(packet);
    }

    std::unique_ptr<SecurePath> open(const wire::Hello& hello, wire::LaneOffer& offer,
                                     PathHost& host) override {
        if (hello.lane != wire::LaneKind::webrtc) return nullptr;
        offer.fingerprint = fingerprint_;
        return std::make_unique<WebRtcPath>(context_, offer, host);
    }

private:
    dtls::Context context_ = dtls::makeContext();
    Bytes fingerprint_ = certify(context_.get());
};

}  // namespace

std::unique_ptr<PathKind> makeWebRtcPathKind() {
    return std::make_unique<WebRtcPathKind>();
}

}  // namespace pawl::server
