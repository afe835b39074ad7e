#pragma once

#include <openssl/crypto.h>

#include <string_view>

#include "pawl/server/server.hpp"

namespace pawl::server {

/// Compares in constant time, so that timing does not reveal where they differ.
inline bool sameSecret(std::string_view a, std::string_view b) {
    return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

/// The secret and the others. Empty for a server that has none.
inline std::vector<std::string> acceptedSecrets(const ServerOptions& options) {
    std::vector<std::string> secrets = options.otherSecrets;
    if (!options.secret.empty()) secrets.insert(secrets.begin(), options.secret);
    return secrets;
}

}  // namespace pawl::server
