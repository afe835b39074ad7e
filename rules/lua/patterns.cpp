// No hook runs within Lua's matcher, so a match is paid for beforehand, at its worst.
#include "lua/library.hpp"

namespace pawl::rules::lua {
namespace {

/// Where the item that starts at `at` ends.
std::size_t endOfItem(std::string_view pattern, std::size_t at) {
    if (pattern.substr(at).starts_with("%b")) return at + 4;
    if (pattern[at] == '%') return at + 2;
    if (pattern[at] != '[') return at + 1;
    at += pattern.substr(at).starts_with("[^") ? 2 : 1;
    // A set's first character may be a ].
    do {
        at += at < pattern.size() && pattern[at] == '%' ? 2 : 1;
    } while (at < pattern.size() && pattern[at] != ']');
    return at + 1;
}

}  // namespace

// The start and each repeat choose a place in the subject, in order. So k of them have C(n + k, k)
// ways to go, and each way walks the pattern once.
double worstMatchSteps(std::string_view pattern, std::size_t subjectBytes) {
    const auto length = static_cast<double>(subjectBytes);
    double ways = length + 1;
    double choices = 1;
    auto stepsPerWay = static_cast<double>(pattern.size() + 1);
    // A repeat at the very end cannot fail, so the matcher never goes back into it.
    const std::size_t last = pattern.find_last_not_of(')');
    for (std::size_t at = 0; at < pattern.size();) {
        const std::string_view item = pattern.substr(at, endOfItem(pattern, at) - at);
        at += item.size();
        const bool escaped = item.size() > 1 && item[0] == '%';
        if (escaped && (item[1] == 'b' || (item[1] >= '0' && item[1] <= '9')))
            stepsPerWay += length;
        if (item == "?") ways *= 2;
        if ((item == "*" || item == "+" || item == "-") && at <= last) {
            ++choices;
            ways *= (length + choices) / choices;
        }
    }
    return ways * stepsPerWay;
}

}  // namespace pawl::rules::lua
