#include "lane/reassembly.hpp"

#include <algorithm>

namespace pawl::protocol::lane {

ByteView Reassembly::fromStream(ByteView bytes) {
    const ByteView fresh = advance({streamed_, bytes});
    streamed_ += bytes.size();
    fresh_.clear();
    releaseHeld();
    if (fresh_.empty()) return fresh;
    // Held bytes follow, so the stream has filled a gap, and `fresh` is no larger than the lead.
    fresh_.insert(fresh_.begin(), fresh.begin(), fresh.end());
    return fresh_;
}

ByteView Reassembly::fromRanges(std::span<const StreamRange> ranges) {
    fresh_.clear();
    const std::uint64_t limit = streamed_ + maxLaneLeadBytes;
    for (StreamRange range : ranges) {
        if (range.offset >= limit) continue;
        range.bytes = range.bytes.first(static_cast<std::size_t>(
            std::min<std::uint64_t>(range.bytes.size(), limit - range.offset)));
        if (range.offset > delivered_) {
            hold(range);
        } else {
            deliver(range);
            releaseHeld();
        }
    }
    return fresh_;
}

ByteView Reassembly::advance(const StreamRange& range) {
    const std::uint64_t known = delivered_ - range.offset;
    if (known >= range.bytes.size()) return {};
    delivered_ = range.offset + range.bytes.size();
    return range.bytes.subspan(static_cast<std::size_t>(known));
}

void Reassembly::deliver(const StreamRange& range) {
    const ByteView fresh = advance(range);
    fresh_.insert(fresh_.end(), fresh.begin(), fresh.end());
    bytesFirst_ += fresh.size();
}

void Reassembly::hold(const StreamRange& range) {
    if (held_.size() == maxHeldRanges || heldBytes_ + range.bytes.size() > maxHeldBytes) return;
    held_.emplace(range.offset, Bytes(range.bytes.begin(), range.bytes.end()));
    heldBytes_ += range.bytes.size();
}

void Reassembly::releaseHeld() {
    for (auto at = held_.begin(); at != held_.end() && at->first <= delivered_;) {
        deliver({at->first, at->second});
        heldBytes_ -= at->second.size();
        at = held_.erase(at);
    }
}

}  // namespace pawl::protocol::lane
