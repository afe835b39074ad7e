#include "importing/warnings.hpp"

#include <algorithm>

namespace pawl::protocol {
namespace {

constexpr std::size_t maxKindsOfWarning = 50;

}  // namespace

void Warnings::add(std::string_view text, std::string_view file, std::uint32_t line,
                   std::string_view place) {
    const auto same = std::find_if(entries_.begin(), entries_.end(),
                                   [text](const Entry& entry) { return entry.text == text; });
    if (same != entries_.end()) {
        ++same->count;
    } else if (entries_.size() < maxKindsOfWarning) {
        std::string prefix = std::string(file) + ":" + std::to_string(line) + ": warning: ";
        prefix += place.empty() ? "" : std::string(place) + ": ";
        entries_.push_back({std::string(text), std::move(prefix)});
    } else {
        overflowed_ = true;
    }
}

std::vector<std::string> Warnings::lines(std::string_view source) const {
    std::vector<std::string> all;
    for (const Entry& entry : entries_) {
        std::string& line = all.emplace_back(entry.prefix + entry.text);
        line += entry.count > 1 ? " (" + std::to_string(entry.count) + " in all)" : "";
    }
    if (overflowed_) {
        all.push_back(std::string(source) + ": warning: more is left out than is listed here");
    }
    return all;
}

}  // namespace pawl::protocol
