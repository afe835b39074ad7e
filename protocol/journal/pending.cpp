#include "journal/pending.hpp"

#include <algorithm>
#include <charconv>

#include "journal/record.hpp"
#include "journal/segments.hpp"
#include "journal/tick_record.hpp"

namespace pawl::protocol {
namespace {

std::string pendingFile(Tick keyframe) {
    return padded(keyframe, 12) + ".pending";
}

std::string placeOf(const std::string& path, std::size_t offset, Tick last) {
    return path + ": at byte " + std::to_string(offset) + ", after tick " + std::to_string(last);
}

TickRecord decodeTick(const Record& record) {
    requireKnownVersion(record);
    if (!isTickKind(record.kind)) {
        throw Error(ErrorCode::corrupt, "the record is not a tick");
    }
    return decodeTickRecord(record);
}

}  // namespace

AppendFile openPendingFile(Storage& storage, Tick keyframe) {
    return {storage, pendingFile(keyframe)};
}

std::vector<std::string> listPending(const Storage& storage) {
    std::vector<std::string> names = storage.list();
    std::erase_if(names, [](const std::string& name) {
        Tick tick = 0;
        std::from_chars(name.data(), name.data() + name.size(), tick);
        return name != pendingFile(tick);
    });
    std::sort(names.begin(), names.end());
    return names;
}

PendingFiles::PendingFiles(const Storage& folder) {
    for (const std::string& name : listPending(folder)) {
        try {
            files_.push_back({name, folder.pathOf(name), folder.read(name)});
        } catch (const Error& error) {
            if (error.code() != ErrorCode::notFound) {
                throw;
            }
        }
    }
}

PendingTicks PendingFiles::after(Tick last) const {
    PendingTicks found;
    for (const auto& file : files_) {
        const std::string& path = file.path;
        const Bytes& bytes = file.bytes;
        const auto noteTorn = [&](std::size_t offset, const std::string& cause) {
            if (found.tornTail) return;
            found.tornTail = {file.name, offset,
                              placeOf(path, offset, last) + ": the last " +
                                  std::to_string(bytes.size() - offset) +
                                  " bytes are a torn tail (" + cause + ")"};
        };
        for (std::size_t offset = 0; offset < bytes.size();) {
            const std::size_t whole = findRecord(bytes, offset);
            const char* cause = explain(scanRecord(ByteView(bytes).subspan(offset)).status);
            if (whole == bytes.size()) {
                noteTorn(offset, cause);
                break;
            }
            const Record record = scanRecord(ByteView(bytes).subspan(whole));
            TickRecord tick;
            try {
                tick = decodeTick(record);
            } catch (const Error& error) {
                failAt(placeOf(path, whole, last), error.code(), error.what());
            }
            if (tick.sealed.tick > last + 1 && whole != offset) {
                failAt(placeOf(path, offset, last), ErrorCode::corrupt, cause);
            }
            if (tick.sealed.tick > last + 1) {
                // A power cut kept this file, and lost the end of the one before.
                noteTorn(offset, "the ticks before them were not synced");
                break;
            }
            if (tick.sealed.tick == last + 1) {
                ++last;
                found.ticks.push_back(std::move(tick));
            }
            offset = whole + record.size;
        }
    }
    return found;
}

}  // namespace pawl::protocol
