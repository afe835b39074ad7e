// Editors let names repeat, and run to any length. Pawl's are unique, and records list only
// what has one.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace pawl::protocol {

/// Cut between characters, with a space for each control character.
std::string fitted(std::string_view name, std::size_t maxBytes);

/// The first to have a name keeps it, and the rest become "name#2", "name#3" and so on. What has
/// none is called `noun` and its index.
void makeNamesUnique(std::span<std::string* const> names, std::string_view noun);

}  // namespace pawl::protocol
