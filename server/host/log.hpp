#pragma once

#include "pawl/server/server.hpp"

namespace pawl::server {

/// What a line is about.
struct LogPlace {
    std::string_view room{};
    Optional<Tick> tick{};
};

/// Whatever could end a line or steer a terminal is escaped, so no client's text can forge one.
class Log {
public:
    /// With no sink in the options, it writes to standard error.
    explicit Log(const ServerOptions& options);

    void write(LogLevel level, std::string_view message) const { write(level, {}, message); }
    void write(LogLevel level, const LogPlace& place, std::string_view message) const;

private:
    LogLevel least_;
    std::function<void(LogLevel, const LogPlace&, std::string_view)> sink_;
};

}  // namespace pawl::server
