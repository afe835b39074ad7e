// The calls of the Agones SDK's REST API that Pawl makes:
// https://agones.dev/site/docs/guides/client-sdks/rest/
#pragma once

#include <set>

#include "host/log.hpp"

namespace pawl::server {

/// Each is nothing if the sidecar did not tell.
struct AgonesCounter {
    Optional<std::int64_t> count{};
    Optional<std::int64_t> capacity{};
};

/// Both are false if the sidecar did not tell.
struct AgonesGameServer {
    bool allocated = false;
    /// It has the label pawl/retiring=true, which a Fleet's `allocationOverflow` gives it.
    bool retiring = false;
};

/// A call blocks for at most a few seconds. Its failure is logged once, until it works again.
class AgonesSidecar {
public:
    AgonesSidecar(std::uint16_t port, const Log& log) : port_(port), log_(log) {}

    /// For /ready, /health, /allocate and /shutdown, which take and give nothing.
    bool post(const std::string& path);
    AgonesGameServer gameServer();
    AgonesCounter counter();
    bool addToCounter(std::int64_t difference);
    bool setCapacity(std::int64_t capacity);

private:
    Optional<std::string> call(const std::string& method, const std::string& path,
                               const std::string& body = {});

    std::uint16_t port_;
    const Log& log_;
    std::set<std::string> failing_;
};

}  // namespace pawl::server
