#pragma once

#include <openssl/rand.h>

#include "pawl/protocol/codec.hpp"

namespace pawl::server {

/// Fit for keys. Throws Error.
inline Bytes secureRandomBytes(std::size_t count) {
    Bytes bytes(count);
    if (RAND_bytes(bytes.data(), static_cast<int>(count)) != 1) {
        throw Error(ErrorCode::io, "OpenSSL has no random bytes");
    }
    return bytes;
}

}  // namespace pawl::server
