#include "host/certificate_watch.hpp"

#include "pawl/protocol/storage.hpp"

namespace pawl::server {

CertificateWatch::CertificateWatch(const ServerOptions& options, const Log& log)
    : options_(options), log_(log) {
    if (options.tlsCertificate.empty()) return;
    try {
        loaded_ = read();
    } catch (const Error& error) {
        throw Error(ErrorCode::invalid,
                    std::string("cannot load the TLS certificate: ") + error.what());
    }
}

void CertificateWatch::start(std::function<void()> reload) {
    if (options_.tlsCertificate.empty()) return;
    periodic_.emplace(std::chrono::seconds(1), log_,
                      [this, reload = std::move(reload)] { check(reload); });
}

CertificateWatch::Contents CertificateWatch::read() const {
    constexpr std::size_t maxPemBytes = 1 << 20;
    return {protocol::readFile(options_.tlsCertificate, maxPemBytes),
            protocol::readFile(options_.tlsKey, maxPemBytes)};
}

void CertificateWatch::check(const std::function<void()>& reload) {
    try {
        if (Contents found = read(); found != loaded_) {
            reload();
            loaded_ = std::move(found);
            log_.write(LogLevel::info, "reloaded the TLS certificate");
        }
        failure_.clear();
    } catch (const Error& error) {
        if (std::exchange(failure_, error.what()) == error.what()) return;
        log_.write(LogLevel::warning, "keeping the TLS certificate in use: " + failure_);
    }
}

}  // namespace pawl::server
