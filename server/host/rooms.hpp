// All of a server's rooms, by name. Any thread may use it; Server documents the operations.
#pragma once

#include "host/data_folder.hpp"
#include "host/room_runner.hpp"

namespace pawl::server {

class Rooms {
public:
    enum class Phase : std::uint8_t { starting, serving, stopping };

    Rooms(const ServerOptions& options, const DataFolder& folder, Threads& threads, const Log& log,
          Meters& meters);

    /// Resumes every room in the data folder, and creates "main" if it is asked for and missing.
    void open();
    void stop();
    [[nodiscard]] Phase phase() const { return phase_; }
    void drain();
    [[nodiscard]] bool draining() const { return draining_; }
    [[nodiscard]] const DataFolder& folder() const { return folder_; }
    [[nodiscard]] Meters& meters() const { return meters_; }

    void create(const std::string& name, RoomStart start);
    void close(const std::string& name, bool purge);
    /// Throws Error for a room that is missing or could not be resumed.
    [[nodiscard]] std::shared_ptr<RoomRunner> runner(const std::string& name) const;
    [[nodiscard]] std::vector<std::shared_ptr<RoomRunner>> runners() const;
    [[nodiscard]] std::size_t count() const;
    /// Since it began to serve.
    [[nodiscard]] std::uint64_t createdCount() const { return created_; }
    [[nodiscard]] RoomInfo info(const std::string& name) const;
    [[nodiscard]] std::vector<RoomInfo> list() const;
    /// Over all rooms, closed ones too.
    [[nodiscard]] RoomCounters totals() const;
    [[nodiscard]] std::string folderOf(const std::string& name) const;

    [[nodiscard]] World world(const std::string& name) const;
    void setPaused(const std::string& name, bool paused) const;
    /// Throws Error if `step` would refuse this many.
    static void checkStepTicks(std::uint32_t ticks);
    void step(const std::string& name, std::uint32_t ticks) const;
    [[nodiscard]] std::future<wire::Reply> submit(const std::string& name, Command command,
                                                  Tick tick) const;

    /// Holds the room still for `patience`, and returns it as a journal of one keyframe.
    Bytes exportRoom(const std::string& name, Time patience);
    [[nodiscard]] bool isExported(const std::string& name) const;
    void cancelExport(const std::string& name);
    void expireExports();
    /// Closes a room that is held at `tick`, and sends its clients, later ones too, to `address`.
    void handOver(const std::string& name, const std::string& address, Tick tick);
    [[nodiscard]] Optional<std::string> movedTo(const std::string& name) const {
        return folder_.movedTo(name);
    }

private:
    struct Entry {
        /// Null if it could not be resumed.
        std::shared_ptr<RoomRunner> runner{};
        std::string failure{};
    };

    void resume(const std::string& name);
    std::shared_ptr<RoomRunner> launch(const std::string& name,
                                       std::shared_ptr<protocol::Storage> journal, RoomStart start);
    // These two need `changing_`.
    void end(const std::string& name, wire::CloseReason reason, bool purge,
             const std::string& address = {});
    std::future<void> release(const std::string& name);
    [[nodiscard]] Entry entry(const std::string& name) const;
    static RoomInfo infoOf(const std::string& name, const Entry& entry);

    const ServerOptions& options_;
    const DataFolder& folder_;
    Threads& threads_;
    const Log& log_;
    Meters& meters_;
    std::atomic<Phase> phase_ = Phase::starting;
    std::atomic<bool> draining_ = false;
    std::atomic<std::uint64_t> created_ = 0;

    /// Held through creating, closing and stopping, which wait for the disk.
    std::mutex changing_;
    /// Held briefly, for what follows.
    mutable std::mutex mutex_;
    std::map<std::string, Entry> entries_;
    /// When each hold for a move ends.
    std::map<std::string, Time> exports_;
    RoomCounters closedTotals_;
};

}  // namespace pawl::server
