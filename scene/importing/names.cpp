#include "importing/names.hpp"

#include <map>
#include <set>

#include "pawl/fields.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::protocol {

std::string fitted(std::string_view name, std::size_t maxBytes) {
    std::string kept;
    while (!name.empty()) {
        const std::string_view character = name.substr(0, characterBytes(name));
        if (character.empty() || kept.size() + character.size() > maxBytes) {
            break;
        }
        kept += isControl(character) ? " " : character;
        name.remove_prefix(character.size());
    }
    return kept;
}

void makeNamesUnique(std::span<std::string* const> names, std::string_view noun) {
    // Every name that can stay is claimed before any is made up.
    std::set<std::string> taken;
    std::vector<std::size_t> waiting;
    for (std::size_t i = 0; i < names.size(); ++i) {
        *names[i] = fitted(*names[i], limits::nameBytes.value);
        if (names[i]->empty() || !taken.insert(*names[i]).second) {
            waiting.push_back(i);
        }
    }
    // Leaves room for '#' and the largest count.
    constexpr std::size_t maxStemBytes = limits::nameBytes.value - 8;
    std::map<std::string, std::size_t> repeats;
    for (const std::size_t i : waiting) {
        std::string& name = *names[i];
        name = name.empty() ? std::string(noun) + std::to_string(i) : name;
        const std::string stem = fitted(name, maxStemBytes);
        while (!taken.insert(name).second) {
            name = stem + "#" + std::to_string(++repeats[stem] + 1);
        }
    }
}

}  // namespace pawl::protocol
