#include "pawl/replay/recording.hpp"

#include <filesystem>

#include "pawl/protocol/snapshot.hpp"
#include "pawl/replay/playback.hpp"

namespace pawl::replay {

using namespace protocol;

namespace {

std::string nounFor(FileType type) {
    return type == FileType::journal    ? "a journal"
           : type == FileType::snapshot ? "a snapshot"
                                        : "a desync bundle";
}

[[noreturn]] void rethrowAt(const std::string& path, const Error& error) {
    throw Error(error.code(), path + ": " + error.what());
}

std::shared_ptr<JournalReader> shareJournal(Recording recording) {
    const auto owner = std::make_shared<Recording>(std::move(recording));
    return {owner, &owner->journal()};
}

}  // namespace

// It is here so that playback.cpp needs no files, and the C library can have it on Windows.
Playback::Playback(Recording journal) : Playback(shareJournal(std::move(journal))) {}

Recording::Recording(std::string path, Warn warn) : path_(std::move(path)), warn_(std::move(warn)) {
    if (std::error_code ignored; std::filesystem::is_directory(path_, ignored)) {
        folder_ = openFolder(path_, Access::read);
        if (journal_.emplace(*folder_).keyframeTicks().empty()) {
            throw Error(ErrorCode::notFound, path_ +
                                                 ": this folder has no .segment files; a "
                                                 "server keeps each journal in DATA/ROOM");
        }
        return;
    }
    bytes_ = readFile(path_);
    type_ = identifyFile(bytes_);
    if (type_ == FileType::snapshot || type_ == FileType::bundle) {
        return;
    }
    // A journal whose first bytes are damaged still has keyframes further on.
    const bool hasKeyframes = journal_.emplace(std::move(bytes_), path_).keyframeTicks().size() > 1;
    if (type_ == FileType::other && !hasKeyframes) {
        throw Error(ErrorCode::invalid,
                    path_ + ": this is not a Pawl journal, snapshot or desync bundle");
    }
    type_ = FileType::journal;
}

void Recording::requireType(FileType wanted) const {
    if (type_ != wanted) {
        throw Error(ErrorCode::invalid, path_ + ": this is " + nounFor(type_) + ", and " +
                                            nounFor(wanted) + " is needed");
    }
}

JournalReader& Recording::journal() {
    requireType(FileType::journal);
    return *journal_;  // NOLINT(bugprone-unchecked-optional-access): a journal has its reader.
}

StateImage Recording::snapshot() const {
    requireType(FileType::snapshot);
    try {
        return decodeSnapshot(bytes_);
    } catch (const Error& error) {
        rethrowAt(path_, error);
    }
}

DesyncBundle Recording::bundle() const {
    requireType(FileType::bundle);
    try {
        return decodeBundle(bytes_);
    } catch (const Error& error) {
        rethrowAt(path_, error);
    }
}

Replayer Recording::replay(Tick from, Execution execution) {
    JournalReader& reader = journal();
    reader.seek(from);
    Replayer replayer([&reader] { return reader.next(); }, execution);
    if (!replayer.next()) {
        throw Error(ErrorCode::corrupt, path_ + ": the journal has no whole keyframe");
    }
    return replayer;
}

void Recording::warnOfTornTail() {
    if (const std::optional<JournalFault>& torn = journal().tornTail(); torn && warn_) {
        warn_(torn->message + "; passed over");
    }
}

}  // namespace pawl::replay
