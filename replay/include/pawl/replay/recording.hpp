// Opens a journal, a snapshot or a desync bundle by its path.
#pragma once

#include "pawl/protocol/bundle.hpp"
#include "pawl/replay/replayer.hpp"

namespace pawl::replay {

/// Hears of a fault that did not stop the work, with its place.
using Warn = std::function<void(const std::string& message)>;

/// A journal's folder, or a file of any of Pawl's kinds. Opening it changes nothing on the disk.
class Recording {
public:
    /// Throws Error if the path holds no recording. `warn` hears of a torn tail.
    explicit Recording(std::string path, Warn warn = {});

    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] protocol::FileType type() const { return type_; }

    /// Each throws Error if the recording is of another kind.
    protocol::JournalReader& journal();
    [[nodiscard]] StateImage snapshot() const;
    [[nodiscard]] protocol::DesyncBundle bundle() const;

    /// A replay of the journal, with its world at the last keyframe at or before `from`, or else at
    /// the first. It reads through `journal()`, so use one at a time, and only while this recording
    /// stays where it is. Throws Error.
    Replayer replay(Tick from = 0, Execution execution = {});
    /// Calls `warn` if reading the journal ended at a torn tail.
    void warnOfTornTail();

private:
    void requireType(protocol::FileType wanted) const;

    std::string path_;
    Warn warn_;
    protocol::FileType type_ = protocol::FileType::journal;
    Bytes bytes_;
    std::unique_ptr<protocol::Storage> folder_;
    std::optional<protocol::JournalReader> journal_;
};

}  // namespace pawl::replay
