#include "simnet/life_cycle/store.hpp"

#include <algorithm>

namespace pawl::simnet {

void Store::change(const std::function<void()>& effect, bool needsSpace) {
    if (killed_) throw Error(ErrorCode::io, "the process is dead");
    if (full_ && needsSpace) throw Error(ErrorCode::io, "no space left on the simulated disk");
    killed_ = changesToLive && (*changesToLive)-- == 0;
    if (!killed_ || random_.oneIn(2)) effect();
    if (killed_) throw Error(ErrorCode::io, "killed");
}

void Store::checkUnused(const std::string& room) {
    if (folders.at(room).use_count() > 1) misused.push_back(room);
}

std::vector<std::string> Store::roomNames() const {
    std::vector<std::string> names;
    names.reserve(folders.size());
    for (const auto& [name, folder] : folders) names.push_back(name);
    return names;
}

std::shared_ptr<protocol::Storage> Store::openJournal(const std::string& room) {
    if (!folders.contains(room)) {
        // A full disk may still have room for a folder, but not for what goes into it.
        change([&] { folders[room] = std::make_shared<Disk>(random_.next()); }, random_.oneIn(2));
        folders[room]->full = full_;
    }
    checkUnused(room);
    return folders.at(room);
}

void Store::retire(const std::string& room, const std::string& /*id*/, bool purge) {
    change(
        [&] {
            checkUnused(room);
            if (onRetire) onRetire(room, *folders.at(room));
            folders.erase(room);
        },
        !purge);
}

void Store::removeIfEmpty(const std::string& room) {
    if (killed_ || !folders.at(room)->files.empty()) return;
    checkUnused(room);
    folders.erase(room);
}

server::Moves Store::readMoves() const {
    return {moves_.begin(), moves_.end()};
}

void Store::noteMove(const std::string& room, const std::string& address) {
    change([&] { moves_.emplace_back(room, address); });
}

void Store::forgetMove(const std::string& room) {
    change([&] { std::erase_if(moves_, [&](const auto& move) { return move.first == room; }); });
}

std::string Store::oldestMove() const {
    const auto found = std::ranges::find_if(moves_, [this](const auto& move) {
        return move.first != "main" && !folders.contains(move.first);
    });
    return found == moves_.end() ? "" : found->first;
}

void Store::setFull(bool full) {
    full_ = events->full = full;
    for (auto& [name, folder] : folders) folder->full = full;
}

void Store::revive() {
    killed_ = false;
    changesToLive.reset();
    events->revive();
}

}  // namespace pawl::simnet
