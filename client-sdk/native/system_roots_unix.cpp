#include <openssl/err.h>
#include <openssl/ssl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "system_roots.hpp"

namespace pawl::client {
namespace {

constexpr std::array rootBundles{
    "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Arch and SteamOS
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora and Red Hat
    "/etc/ssl/ca-bundle.pem",                             // openSUSE
    "/etc/ssl/cert.pem",                                  // macOS and the BSDs
};

bool openSslKnowsOfRoots() {
    // NOLINTBEGIN(concurrency-mt-unsafe): OpenSSL reads them in the same way.
    return std::getenv(X509_get_default_cert_file_env()) != nullptr ||
           std::getenv(X509_get_default_cert_dir_env()) != nullptr ||
           access(X509_get_default_cert_file(), F_OK) == 0 ||
           access(X509_get_default_cert_dir(), F_OK) == 0;
    // NOLINTEND(concurrency-mt-unsafe)
}

}  // namespace

void trustSystemRoots(SSL_CTX* context) {
    if (openSslKnowsOfRoots()) {
        SSL_CTX_set_default_verify_paths(context);
    } else {
        // A game brings its OpenSSL along, with the paths of the system that built it.
        for (const char* bundle : rootBundles) {
            if (SSL_CTX_load_verify_locations(context, bundle, nullptr) == 1) break;
        }
    }
    ERR_clear_error();
}

}  // namespace pawl::client
