// What an import left out or changed.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace pawl::protocol {

/// Keeps each kind of warning once, with where it first came up and how often.
class Warnings {
public:
    void add(std::string_view text, std::string_view file, std::uint32_t line,
             std::string_view place);
    [[nodiscard]] bool isFull() const { return overflowed_; }
    /// `source` is the file that was imported.
    [[nodiscard]] std::vector<std::string> lines(std::string_view source) const;

private:
    struct Entry {
        std::string text;
        std::string prefix;
        std::size_t count = 1;
    };
    std::vector<Entry> entries_;
    bool overflowed_ = false;
};

}  // namespace pawl::protocol
