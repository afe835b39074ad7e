// The path to a native client: DTLS, with the offer's key as its pre-shared key.
#pragma once

#include "net/lane/secure_path.hpp"

namespace pawl::server {

std::unique_ptr<PathKind> makePskPathKind();

}  // namespace pawl::server
