// Has the TLS certificate and key reloaded when their files change.
#pragma once

#include "host/periodic.hpp"

namespace pawl::server {

/// It compares contents: Kubernetes swaps a symbolic link, and a copy may keep a file's time.
class CertificateWatch {
public:
    /// Make it before the files are first loaded, so that no change is missed.
    CertificateWatch(const ServerOptions& options, const Log& log);

    /// Does nothing without TLS. If `reload` throws Error, it is tried again each second.
    void start(std::function<void()> reload);
    void stop() { periodic_.reset(); }

private:
    using Contents = std::pair<Bytes, Bytes>;

    [[nodiscard]] Contents read() const;
    void check(const std::function<void()>& reload);

    const ServerOptions& options_;
    const Log& log_;
    Contents loaded_;
    /// The last cause that was logged, so that it is not logged each second.
    std::string failure_;
    Optional<Periodic> periodic_;
};

}  // namespace pawl::server
