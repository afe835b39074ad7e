#pragma once

#include <openssl/crypto.h>

#include <string_view>

namespace pawl::server {

/// Its time tells nothing of where they differ.
inline bool sameSecret(std::string_view a, std::string_view b) {
    return a.size() == b.size() && CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace pawl::server
