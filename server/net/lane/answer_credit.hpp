#pragma once

#include <algorithm>
#include <vector>

#include "net/lane/route.hpp"

namespace pawl::server {

/// How much may be sent to addresses that are not proven. A source address can be forged, so none
/// is sent more than has come from it, and the server amplifies no flood.
class AnswerCredit {
public:
    /// Past this many the oldest is forgotten, along with its credit.
    static constexpr std::size_t maxRoutes = 8;

    void earn(const Route& route, std::size_t bytes) {
        if (const auto found = find(route); found != accounts_.end()) {
            found->bytes += bytes;
            return;
        }
        if (accounts_.size() == maxRoutes) accounts_.erase(accounts_.begin());
        accounts_.push_back({route, bytes});
    }

    [[nodiscard]] bool spend(const Route& route, std::size_t bytes) {
        const auto found = find(route);
        if (found == accounts_.end() || found->bytes < bytes) return false;
        found->bytes -= bytes;
        return true;
    }

private:
    struct Account {
        Route route;
        std::uint64_t bytes;
    };

    std::vector<Account>::iterator find(const Route& route) {
        return std::ranges::find(accounts_, route, &Account::route);
    }

    std::vector<Account> accounts_;
};

}  // namespace pawl::server
