// The admin API's /events.
#pragma once

#include "host/rooms.hpp"
#include "pawl/server/http.hpp"

namespace pawl::server {

class EventRoute {
public:
    /// Each holds one of the HTTP port's threads, and this leaves half of them for other requests.
    static constexpr unsigned maxLongPolls = 8;
    static constexpr std::uint32_t maxWaitMillis = 30'000;

    explicit EventRoute(const Rooms& rooms) : rooms_(rooms) {}

    /// Throws Error.
    [[nodiscard]] HttpResponse handle(const HttpRequest& request) const;

private:
    const Rooms& rooms_;
    mutable std::atomic<unsigned> longPolls_ = 0;
};

}  // namespace pawl::server
