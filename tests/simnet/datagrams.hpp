// UDP as an application sees it: datagrams that come late, twice, out of order, or not at all.
#pragma once

#include <map>

#include "simnet/route.hpp"

namespace pawl::simnet {

/// One direction of a lane's path.
class DatagramPipe {
public:
    void send(const Bytes& datagram, const Route& route, Random& random, Micros now) {
        const DatagramFaults& faults = route.datagrams;
        if (route.partitioned || faults.blocked || datagram.size() > faults.maxBytes) return;
        Micros leaves = now;
        if (faults.bytesPerSecond > 0) {
            if (idleAt_ - now > faults.maxQueueTime) return;
            const auto size = static_cast<Micros>(datagram.size());
            leaves = idleAt_ = std::max(idleAt_, now) + size * seconds / faults.bytesPerSecond;
        }
        for (int copies = random.percent(faults.duplicatePercent) ? 2 : 1; copies > 0; --copies) {
            if (random.percent(route.lossPercent)) continue;
            onTheWay_.emplace(leaves + route.delay + random.between<Micros>(0, route.jitter),
                              datagram);
        }
    }

    std::vector<Bytes> receive(Micros now) {
        std::vector<Bytes> arrived;
        while (!onTheWay_.empty() && onTheWay_.begin()->first <= now) {
            arrived.push_back(std::move(onTheWay_.extract(onTheWay_.begin()).mapped()));
        }
        return arrived;
    }

private:
    std::multimap<Micros, Bytes> onTheWay_;
    Micros idleAt_ = 0;
};

}  // namespace pawl::simnet
