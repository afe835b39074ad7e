// Keeps each predicted event until it is confirmed or cancelled, so that a game hears of it once
// however often its tick is simulated again.
#pragma once

#include "pawl/client/types.hpp"

namespace pawl::client {

class EventLedger {
public:
    /// Two events that are otherwise alike count as one if they are at most this far apart.
    static constexpr Tick toleranceTicks = 6;

    void confirm(Tick tick, const Event& event, std::vector<Notice>& notices);
    /// Before a rollback: each open prediction must be made again, or `cancelDoubted` ends it.
    void doubtAll();
    void predict(Tick tick, const Event& event, std::vector<Notice>& notices);
    void cancelDoubted(std::vector<Notice>& notices);
    /// Ends the predictions that no tick after `confirmed` could confirm. A wrong signal changes
    /// no hash, so no rollback would.
    void cancelOverdue(Tick confirmed, std::vector<Notice>& notices);

private:
    using Key =
        std::tuple<EventType, Id, Id, Id, std::uint32_t, std::uint32_t, PlayerId, std::string>;
    struct Open {
        EventNotice notice;
        bool doubted = false;
    };
    using Table = std::multimap<Key, Open>;

    static Key keyOf(const Event& event);
    Table::iterator nearest(Tick tick, const Event& event, bool onlyDoubted);

    Table open_;
    std::uint64_t lastPrediction_ = 0;
};

}  // namespace pawl::client
