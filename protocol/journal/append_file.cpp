#include <utility>

#include "pawl/protocol/journal.hpp"

namespace pawl::protocol {
namespace {

// Unsynced bytes are also kept in memory. At this size the file syncs without being asked.
constexpr std::size_t maxUnsyncedBytes = std::size_t{64} << 20;

}  // namespace

AppendFile::AppendFile(Storage& storage, std::string name, std::uint64_t size)
    : storage_(&storage), name_(std::move(name)), size_(size) {}

// Undoes whatever an earlier failure left on the disk.
void AppendFile::repair() {
    if (needsTrim_) {
        storage_->truncate(name_, size_);
        needsTrim_ = false;
    }
    if (needsRewrite_) {
        storage_->rewrite(name_, size_ - unsynced_.size(), unsynced_);
        needsRewrite_ = false;
    }
}

void AppendFile::append(ByteView records) {
    if (unsynced_.size() > maxUnsyncedBytes) {
        sync();
    }
    repair();
    needsTrim_ = true;
    storage_->append(name_, records);
    needsTrim_ = false;
    size_ += records.size();
    unsynced_.insert(unsynced_.end(), records.begin(), records.end());
}

OpenSync AppendFile::beginSync() {
    repair();
    return {name_, size_};
}

void AppendFile::finishSync(const OpenSync& open, bool succeeded) {
    const std::uint64_t synced = size_ - unsynced_.size();
    if (open.file != name_ || open.size < synced) {
        return;
    }
    if (succeeded) {
        unsynced_.erase(unsynced_.begin(),
                        unsynced_.begin() + static_cast<std::ptrdiff_t>(open.size - synced));
    } else {
        needsRewrite_ = true;
    }
}

void AppendFile::sync() {
    if (isSynced()) {
        return;
    }
    const OpenSync open = beginSync();
    try {
        storage_->sync(name_);
    } catch (const Error&) {
        finishSync(open, false);
        throw;
    }
    finishSync(open, true);
}

}  // namespace pawl::protocol
