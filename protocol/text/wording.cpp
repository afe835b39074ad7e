#include <algorithm>
#include <numeric>

#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::protocol {
namespace {

char lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (lower(letter) == lower(b[j]) ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replaced, row[j] + 1, diagonal + 1});
        }
    }
    return row.back();
}

}  // namespace

bool equalIgnoringCase(std::string_view a, std::string_view b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](char x, char y) { return lower(x) == lower(y); });
}

std::string didYouMean(std::string_view word, std::span<const std::string_view> candidates) {
    if (word.size() > 2 * limits::nameBytes.value) {
        return {};
    }
    std::size_t best = std::max<std::size_t>(word.size() / 3, word.size() > 3 ? 2 : 0) + 1;
    std::string_view nearest;
    for (const std::string_view candidate : candidates) {
        if (const std::size_t distance = editDistance(word, candidate); distance < best) {
            best = distance;
            nearest = candidate;
        }
    }
    return nearest.empty() ? "" : " (did you mean " + quote(nearest) + "?)";
}

std::string listOf(std::span<const std::string_view> words) {
    std::string list;
    for (std::size_t i = 0; i < words.size(); ++i) {
        list += i == 0 ? "" : i + 1 == words.size() ? " or " : ", ";
        list += words[i];
    }
    return list;
}

void failAt(std::string_view source, std::uint32_t line, ErrorCode code, const std::string& cause) {
    throw Error(code, std::string(source) + ":" + std::to_string(line) + ": " + cause);
}

}  // namespace pawl::protocol
