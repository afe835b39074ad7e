// A browser's path: ICE-lite, then DTLS with a certificate, then a data channel.
#pragma once

#include "net/lane/secure_path.hpp"

namespace pawl::server {

/// Makes the certificate that all its paths use. Throws Error.
std::unique_ptr<PathKind> makeWebRtcPathKind();

}  // namespace pawl::server
