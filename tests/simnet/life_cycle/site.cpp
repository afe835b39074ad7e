#include "simnet/life_cycle/site.hpp"

#include "simnet/life_cycle/referee.hpp"

namespace pawl::simnet {

Site::Site(const Micros& now, Random& random, Tally& tally, Trace trace)
    : store(random.next()),
      backend(tally),
      now_(now),
      random_(random),
      tally_(tally),
      trace_(std::move(trace)),
      settings_{
          .maxRooms = random.between(2U, 4U), .maxMoves = 2, .feed = {.fileEvents = 4, .files = 6}},
      maxDelay_(random.between(0, 150) * millis) {
    if (random.oneIn(2)) {
        settings_.closeEmptyAfter = std::chrono::milliseconds(random.between(100, 2000));
    }
    store.onRetire = [this](const std::string& name, const Disk& folder) {
        checkRetirement(name, folder);
    };
}

void Site::start() {
    if (process_) return;
    trace_("starts");
    life_ = {};
    process_ = std::make_unique<Process>(store, settings_, now_, random_, maxDelay_);
    process_->recoveryTime = [this] {
        return random_.between<Micros>(0, random_.oneIn(4) ? 3 * seconds : maxDelay_);
    };
    process_->makeRules = [] { return std::make_shared<Referee>(); };
    process_->listeners = {
        .onWelcome = std::bind_front(&Site::checkWelcome, this),
        .onGoodbye = std::bind_front(&Site::checkGoodbye, this),
        .onKeptOut = [this](const auto& room, const auto& who) { keptOut[room.id].insert(who); },
        .onRefusal = [this](auto reason) { ++tally_["refusals: " + std::string(nameOf(reason))]; }};
    process_->onLog = [this](const std::string& name, const std::string& message) {
        trace_("[" + name + "] " + message);
        if (message.starts_with("its move was not finished")) ++tally_["holds expired"];
        if (message.starts_with("nobody is left")) ++tally_["closed when empty"];
        if (message.starts_with("the event feed waits")) ++tally_["the feed's disk failed"];
        if (message.starts_with("resumed")) ++tally_["rooms resumed"];
    };
}

void Site::kill() {
    if (process_) trace_("ends");
    process_.reset();
    if (random_.oneIn(2)) store.events->cutPower();
}

void Site::step() {
    if (!process_) return;
    process_->step();
    if (open() && !store.killed()) {
        if (!std::exchange(life_.reread, true)) backend.reread(process_->directory);
        backend.follow(process_->directory);
    }
    if (store.killed() || process_->failedToStart() || life_.stopped) kill();

    for (const std::string& name : store.misused) expect(false, name, "was still open");
    for (const std::string& name : owed_) {
        expect(!open() || lists(name), name, "was created, and is lost");
    }
    require(complaints_.empty(), [&] { return complaints_.front(); });
}

void Site::expect(bool holds, const std::string& name, const std::string& complaint) {
    if (!holds) complaints_.push_back("room " + name + " " + complaint);
}

bool Site::lists(const std::string& name) const {
    return std::ranges::count(process_->directory.list(), name, &server::RoomInfo::name) > 0;
}

void Site::checkWelcome(const server::RoomInfo& room, const Visitor& visitor) {
    life_.lastWelcome[room.name] = now_;
    if (!serving()) ++tally_["welcomed during a recovery"];
    const std::set<Visitor>& out = keptOut[room.id];
    expect(!out.contains(visitor) && !out.contains({visitor.name}), room.name,
           "let " + visitor.name + " back in");
}

void Site::checkGoodbye(const server::RoomInfo& room, const wire::Goodbye& goodbye) {
    using enum wire::CloseReason;
    const std::string& name = room.name;
    ++tally_["goodbyes: " + std::string(nameOf(goodbye.reason))];
    if (goodbye.reason == kicked || goodbye.reason == banned || goodbye.reason == replaced) {
        expect(!goodbye.retry, name, "invited a visitor to come back");
    } else if (goodbye.reason == finished) {
        expect(goodbye.result == Referee::resultAt(goodbye.tick), name, "told a wrong result");
        if (!life_.closesAsked.contains(name)) backend.awaitResult(name, room.id);
    } else if (goodbye.reason == roomClosed) {
        expect(life_.closesAsked.contains(name) || backend.sawFinish(room.id), name,
               "ejected a visitor, though nobody closed it");
    } else if (goodbye.reason == moved) {
        expect(store.readMoves()[name] == goodbye.address && !goodbye.address.empty(), name,
               "sent a visitor to an address that is not on the disk");
    } else {
        expect(!open(), name, "dropped a visitor: " + goodbye.message);
    }
}

void Site::checkRetirement(const std::string& name, const Disk& folder) {
    const auto welcomed = life_.lastWelcome.find(name);
    const bool unused =
        settings_.closeEmptyAfter > server::Time{} &&
        (welcomed == life_.lastWelcome.end() ||
         std::chrono::microseconds(now_ - welcomed->second) >= settings_.closeEmptyAfter);
    owed_.erase(name);

    protocol::MemoryStorage copy;
    copy.files = folder.files;
    const auto last = server::recoverRoom(copy, [](const std::string& /*warning*/) {});
    if (last) retiredAt_[name] = {last->world.tick(), last->world.hash()};
    const bool asked = life_.closesAsked.contains(name);
    const bool finished =
        last && (!last->match.result.empty() || backend.sawFinish(last->match.id));
    if (last && finished && !asked) backend.awaitResult(name, last->match.id);
    expect(unused || asked || finished || store.readMoves().contains(name), name,
           "was retired for no reason");
}

server::RoomDirectory::Done Site::answer(const std::string& kind, const std::string& name,
                                         OnAnswer then) {
    trace_("is asked to " + kind + " " + name);
    return process_->answer([=, this, then = std::move(then)](const Outcome& outcome) {
        const bool dropped = outcome.code == Process::dropped;
        const std::string result(outcome.ok() ? "ok" : dropped ? "dropped" : nameOf(outcome.code));
        trace_("answers " + kind + " " + name + ": " + result + " " + outcome.message);
        ++tally_[kind + ": " + result];
        expect(!dropped || kind == "export", name, "never answered a request to " + kind);
        then(outcome);
    });
}

void Site::create(const std::string& name, server::RoomStart start, OnAnswer then,
                  const std::set<Visitor>& inherited) {
    const auto check = [this, name, then = std::move(then)](const Outcome& outcome) {
        if (outcome.ok()) {
            expect(owed_.insert(name).second, name, "was created over another");
            expect(!life_.drained, name, "was created after a drain");
            expect(process_->directory.count() <= settings_.maxRooms, name, "is past the limit");
            expect(!store.readMoves().contains(name), name, "would be retired at the next start");
        }
        then(outcome);
    };
    process_->directory.create(
        name, std::move(start), process_->time(), answer("create", name, check),
        [this, inherited](const server::RoomInfo& room) { keptOut[room.id] = inherited; });
}

void Site::close(const std::string& name, OnAnswer then) {
    life_.closesAsked.insert(name);
    backend.stopAwaiting(name);
    const auto check = [this, name, then = std::move(then)](const Outcome& outcome) {
        life_.closesAsked.erase(life_.closesAsked.find(name));
        expect(!outcome.ok() || (!lists(name) && !owed_.contains(name)), name,
               "outlived its close");
        then(outcome);
    };
    process_->directory.close(name, random_.oneIn(2), process_->time(),
                              answer("close", name, check));
}

void Site::exportRoom(const std::string& name, Micros patience,
                      std::function<void(const server::RoomExport&)> then) {
    auto exported = std::make_shared<Optional<server::RoomExport>>();
    const auto check = [this, name, exported, then = std::move(then)](const Outcome& outcome) {
        expect(outcome.ok() == exported->has_value(), name, "gave no export, or one with an error");
        if (const auto& given = *exported) then(*given);
    };
    process_->directory.exportRoom(
        name, std::chrono::microseconds(patience),
        [exported](server::RoomExport given) { *exported = std::move(given); }, process_->time(),
        answer("export", name, check));
}

void Site::cancelExport(const std::string& name) {
    process_->directory.cancelExport(name, process_->time(),
                                     answer("cancel", name, [](const Outcome& /*outcome*/) {}));
}

void Site::handOver(const std::string& name, const std::string& address, wire::Checkpoint exported,
                    OnAnswer then) {
    const auto check = [=, this, then = std::move(then)](const Outcome& outcome) {
        if (outcome.ok()) {
            const wire::Checkpoint last = retiredAt_[name];
            expect(last.tick == exported.tick, name, "went on past its export, and still moved");
            expect(!lists(name) && !owed_.contains(name), name, "has moved, and is still here");
            const auto route = process_->directory.route(name);
            const auto* goodbye = std::get_if<wire::Goodbye>(&route);
            expect(goodbye && goodbye->address == address, name, "does not redirect its clients");
        }
        then(outcome);
    };
    process_->directory.handOver(name, address, exported.tick, process_->time(),
                                 answer("hand over", name, check));
}

void Site::drain() {
    process_->directory.drain(
        answer("drain", "", [this](const Outcome& /*outcome*/) { life_.drained = true; }));
}

void Site::stop() {
    process_->directory.stop(answer("stop", "", [this](const Outcome& /*outcome*/) {
        life_.stopped = true;
        for (const auto& room : process_->directory.rooms()) {
            const server::RoomInfo info = room->info();
            expect(dynamic_cast<HostedRoom&>(*room).ended(), info.name, "outlived the stop");
            expect(info.durableTick >= info.tick || process_->directory.unsyncedRoom().has_value(),
                   info.name, "stopped with ticks unsynced, and nobody was told");
        }
    }));
}

}  // namespace pawl::simnet
