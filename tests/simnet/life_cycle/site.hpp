// A server through all its lives, with the requests that an admin makes of it. It checks each
// answer, and all that happens to the data folder and the visitors, against the server's promises.
#pragma once

#include "simnet/life_cycle/backend.hpp"
#include "simnet/life_cycle/process.hpp"
#include "simnet/seeds.hpp"

namespace pawl::simnet {

class Site {
public:
    using OnAnswer = Process::OnAnswer;
    using Trace = std::function<void(const std::string&)>;

    Site(const Micros& now, Random& random, Tally& tally, Trace trace);
    Site(const Site&) = delete;
    Site(Site&&) = delete;
    Site& operator=(const Site&) = delete;
    Site& operator=(Site&&) = delete;
    ~Site() = default;

    /// Does what is due, and throws if a promise is broken.
    void step();
    /// Does nothing if it is up.
    void start();
    void kill();
    /// Null while it is down.
    [[nodiscard]] Process* process() { return process_.get(); }
    [[nodiscard]] bool serving() const { return process_ && process_->serving(); }
    [[nodiscard]] bool open() const { return process_ && process_->open(); }

    // These need it to be up. A kill loses their answers.
    /// `inherited` are those kept out of the room that this is a copy of.
    void create(const std::string& name, server::RoomStart start, OnAnswer then,
                const std::set<Visitor>& inherited = {});
    void close(const std::string& name, OnAnswer then);
    void exportRoom(const std::string& name, Micros patience,
                    std::function<void(const server::RoomExport&)> then);
    void cancelExport(const std::string& name);
    /// `address` must be this export's alone.
    void handOver(const std::string& name, const std::string& address, wire::Checkpoint exported,
                  OnAnswer then);
    void drain();
    /// It goes down once its rooms have stopped.
    void stop();

    Store store;
    Backend backend;
    /// By the room's id: those whose kick or ban has been journaled.
    std::map<std::string, std::set<Visitor>> keptOut;

private:
    server::RoomDirectory::Done answer(const std::string& kind, const std::string& name,
                                       OnAnswer then);
    /// Notes a broken promise. It cannot throw, since the directory or a room would catch that.
    void expect(bool holds, const std::string& name, const std::string& complaint);
    [[nodiscard]] bool lists(const std::string& name) const;
    void checkWelcome(const server::RoomInfo& room, const Visitor& visitor);
    void checkGoodbye(const server::RoomInfo& room, const wire::Goodbye& goodbye);
    void checkRetirement(const std::string& name, const Disk& folder);

    const Micros& now_;
    Random& random_;
    Tally& tally_;
    Trace trace_;
    server::DirectorySettings settings_;
    Micros maxDelay_;

    /// Rooms whose creation was confirmed, and whose folders have not been retired.
    std::set<std::string> owed_;
    /// Where each room's journal ended when it was last retired.
    std::map<std::string, wire::Checkpoint> retiredAt_;
    std::vector<std::string> complaints_;

    /// What lasts only as long as the process.
    struct Life {
        std::multiset<std::string> closesAsked;
        std::map<std::string, Micros> lastWelcome;
        bool reread = false;
        bool drained = false;
        bool stopped = false;
    };
    Life life_;
    std::unique_ptr<Process> process_;
};

}  // namespace pawl::simnet
