// The certificate authorities that the operating system trusts.
#pragma once

#include <openssl/types.h>

namespace pawl::client {

/// Where the system has none, every server's certificate is refused.
void trustSystemRoots(SSL_CTX* context);

}  // namespace pawl::client
