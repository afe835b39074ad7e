#pragma once

#include <string>

#include "pawl/definitions.hpp"

namespace pawl::server {

/// Undoes a request's Content-Encoding, if that is gzip, deflate or br. It stops soon after the
/// result passes `maxBytes`. Nothing if the body is damaged.
Optional<std::string> decodeContent(std::string body, std::string_view coding,
                                    std::size_t maxBytes);

}  // namespace pawl::server
