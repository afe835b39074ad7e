#pragma once

#include <openssl/crypto.h>

#include <string_view>

namespace pawl::server {

/// Compares in constant time, so that timing does not reveal where they differ.
inline bool sameSecret(std::string_view a, std::string_view b) {
    return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace pawl::server
