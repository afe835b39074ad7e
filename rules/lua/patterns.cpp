// No hook runs within Lua's matcher. So each search is first rehearsed here, where it can be
// counted and stopped. The rehearsal must fail wherever Lua's search would, and may stop at what is
// malformed, since Lua then raises an error.
#include <cctype>
#include <optional>
#include <vector>

#include "lua/library.hpp"

namespace pawl::rules::lua {
namespace {

/// Lua gives up on a search that is deeper.
constexpr int maxRepeatDepth = 200;

/// For the letter after a %.
bool isInClass(char letter, unsigned char byte) {
    constexpr std::string_view letters = "acdglpsuwxz";
    const std::array<int, letters.size()> answers{
        std::isalpha(byte), std::iscntrl(byte),  std::isdigit(byte), std::isgraph(byte),
        std::islower(byte), std::ispunct(byte),  std::isspace(byte), std::isupper(byte),
        std::isalnum(byte), std::isxdigit(byte), byte == 0 ? 1 : 0};
    const bool negated = letter >= 'A' && letter <= 'Z';
    const std::size_t index =
        letters.find(negated ? static_cast<char>(letter - 'A' + 'a') : letter);
    if (index == std::string_view::npos) return static_cast<unsigned char>(letter) == byte;
    return (answers.at(index) != 0) != negated;
}

/// `set` is what lies between the brackets.
bool isInSet(std::string_view set, unsigned char byte) {
    const bool negated = set.starts_with('^');
    set.remove_prefix(negated ? 1 : 0);
    bool found = false;
    while (!found && !set.empty()) {
        const bool isClass = set.size() > 1 && set[0] == '%';
        const bool isRange = !isClass && set.size() > 2 && set[1] == '-';
        found = isClass ? isInClass(set[1], byte)
                        : static_cast<unsigned char>(set[0]) <= byte &&
                              byte <= static_cast<unsigned char>(set[isRange ? 2 : 0]);
        set.remove_prefix(isClass ? 2 : isRange ? 3 : 1);
    }
    return found != negated;
}

/// The length of the character, class or set that starts the pattern. 0 if it is malformed.
std::size_t classLength(std::string_view pattern) {
    if (pattern.starts_with('%')) return pattern.size() > 1 ? 2 : 0;
    if (!pattern.starts_with('[')) return 1;
    std::size_t end = pattern.starts_with("[^") ? 2 : 1;
    // A set's first character may be a ].
    do {
        end += end < pattern.size() && pattern[end] == '%' ? 2 : 1;
    } while (end < pattern.size() && pattern[end] != ']');
    return end < pattern.size() ? end + 1 : 0;
}

struct Item {
    enum class Kind : std::uint8_t { one, mark, end, balance, frontier, earlier };
    Kind kind = Kind::one;
    std::string_view text{};
    /// One of "*+-?", or else 0.
    char repeat = 0;
    /// For `earlier`: the marks around that capture. For a mark: where the search has it.
    std::size_t from = 0, to = 0;
};

/// Up to the first item that is malformed.
std::vector<Item> itemsOf(std::string_view pattern) {
    using enum Item::Kind;
    std::vector<Item> items;
    std::vector<Item> captures;
    std::vector<std::size_t> open;
    while (!pattern.empty()) {
        Item item{one, pattern.substr(0, classLength(pattern))};
        if (item.text == "(") {
            item.kind = mark;
            open.push_back(captures.size());
            captures.push_back({earlier, {}, 0, items.size()});
        } else if (item.text == ")" && !open.empty()) {
            item.kind = mark;
            captures[open.back()].to = items.size();
            open.pop_back();
        } else if (pattern == "$") {
            item.kind = end;
        } else if (item.text == "%b") {
            item = {balance, pattern.substr(0, pattern.size() < 4 ? 0 : 4)};
        } else if (item.text == "%f") {
            const std::size_t set = pattern.starts_with("%f[") ? classLength(pattern.substr(2)) : 0;
            item = {frontier, pattern.substr(0, set == 0 ? 0 : 2 + set)};
        } else if (item.text.size() == 2 && item.text[1] >= '0' && item.text[1] <= '9') {
            const auto number = static_cast<std::size_t>(item.text[1] - '1');
            if (number >= captures.size() || captures[number].to == 0) break;
            item = {earlier, item.text, 0, captures[number].from, captures[number].to};
        }
        if (item.text.empty()) break;
        pattern.remove_prefix(item.text.size());
        if (item.kind == one && pattern.substr(0, 1).find_first_of("*+-?") == 0) {
            item.repeat = pattern[0];
            pattern.remove_prefix(1);
        }
        items.push_back(item);
    }
    return items;
}

class Rehearsal {
public:
    Rehearsal(std::string_view pattern, std::string_view subject, std::uint64_t mostSteps)
        : items_(itemsOf(pattern)), subject_(subject), mostSteps_(mostSteps) {}

    [[nodiscard]] std::uint64_t steps() const { return steps_; }

    /// Where a match of the items from `index` on ends, if there is one at `at`.
    std::optional<std::size_t> match(std::size_t at, std::size_t index = 0, int depth = 0) {
        for (; index < items_.size() && ++steps_ <= mostSteps_ && depth <= maxRepeatDepth;
             ++index) {
            if (items_[index].repeat != 0) return matchRepeat(at, index, depth + 1);
            const std::optional<std::size_t> next = pass(items_[index], at);
            if (!next) return std::nullopt;
            at = *next;
        }
        return at;
    }

private:
    [[nodiscard]] unsigned char byteAt(std::size_t at) const {
        return at < subject_.size() ? static_cast<unsigned char>(subject_[at]) : 0;
    }

    bool takes(std::string_view text, unsigned char byte) {
        steps_ += text.size();
        if (text.size() == 1) return text == "." || static_cast<unsigned char>(text[0]) == byte;
        return text[0] == '%' ? isInClass(text[1], byte)
                              : isInSet(text.substr(1, text.size() - 2), byte);
    }

    bool takesAt(const Item& item, std::size_t at) {
        return at < subject_.size() && takes(item.text, byteAt(at));
    }

    std::optional<std::size_t> matchRepeat(std::size_t at, std::size_t index, int depth) {
        const Item& item = items_[index];
        if (item.repeat == '-') {
            for (;; ++at) {
                if (const auto end = match(at, index + 1, depth)) return end;
                if (!takesAt(item, at)) return std::nullopt;
            }
        }
        std::size_t count = 0;
        while ((count == 0 || item.repeat != '?') && takesAt(item, at + count)) ++count;
        for (std::size_t left = count + (item.repeat == '+' ? 0 : 1); left > 0; --left, --count) {
            if (const auto end = match(at + count, index + 1, depth)) return end;
        }
        return std::nullopt;
    }

    std::optional<std::size_t> pass(Item& item, std::size_t at) {
        const auto ifSo = [](bool holds, std::size_t next) {
            return holds ? std::optional(next) : std::nullopt;
        };
        switch (item.kind) {
            case Item::Kind::one:
                return ifSo(takesAt(item, at), at + 1);
            case Item::Kind::mark:
                return item.from = at;
            case Item::Kind::end:
                return ifSo(at == subject_.size(), at);
            case Item::Kind::frontier:
                return ifSo(!takes(item.text.substr(2), at == 0 ? 0 : byteAt(at - 1)) &&
                                takes(item.text.substr(2), byteAt(at)),
                            at);
            case Item::Kind::balance:
                return passBalanced(item.text[2], item.text[3], at);
            case Item::Kind::earlier:
                break;
        }
        const std::size_t from = items_[item.from].from;
        const std::string_view captured = subject_.substr(from, items_[item.to].from - from);
        steps_ += captured.size();
        // An empty pair of brackets captures a position, which equals no text.
        return ifSo(item.to > item.from + 1 && subject_.substr(at).starts_with(captured),
                    at + captured.size());
    }

    std::optional<std::size_t> passBalanced(char opening, char closing, std::size_t at) {
        if (!subject_.substr(at).starts_with(opening)) return std::nullopt;
        for (std::size_t depth = 1; ++at < subject_.size(); ++steps_) {
            if (subject_[at] == closing && --depth == 0) return at + 1;
            if (subject_[at] != closing && subject_[at] == opening) ++depth;
        }
        return std::nullopt;
    }

    std::vector<Item> items_;
    std::string_view subject_;
    std::uint64_t mostSteps_;
    std::uint64_t steps_ = 0;
};

}  // namespace

SearchCost rehearse(const Search& search, std::uint64_t mostSteps) {
    const bool anchored = search.mayAnchor && search.pattern.starts_with('^');
    Rehearsal rehearsal(search.pattern.substr(anchored ? 1 : 0), search.subject, mostSteps);
    std::uint64_t matches = 0;
    std::optional<std::size_t> lastEnd;
    for (std::size_t at = search.start;
         at <= search.subject.size() && rehearsal.steps() <= mostSteps;) {
        const std::optional<std::size_t> end = rehearsal.match(at);
        // An empty match straight after another does not count.
        const bool found = end && end != lastEnd;
        matches += found ? 1 : 0;
        if (anchored || (found && !search.findsAll)) break;
        if (found) lastEnd = end;
        at = found ? *end : at + 1;
    }
    return {rehearsal.steps(), matches};
}

}  // namespace pawl::rules::lua
