#include "importing/formats.hpp"

#include "pawl/protocol/text.hpp"

namespace pawl::protocol {

bool isXml(std::string_view text) {
    constexpr std::size_t bytesLookedAt = 4096;
    const std::string start = toUtf8(text.substr(0, bytesLookedAt), detectEncoding(text));
    const std::size_t first = start.find_first_not_of(" \t\r\n");
    return first != std::string::npos && start[first] == '<';
}

bool isTiledFile(const Document& document) {
    const auto find = [&](std::string_view key) { return document.find(document.root(), key); };
    if (find("bodies") != nullptr) {
        return false;
    }
    const Node* type = find("type");
    const bool hasType = type != nullptr && type->type == Node::Type::text;
    const std::string_view word = hasType ? document.text(*type) : "";
    return word == "map" || word == "tileset" || word == "template" || word == "world" ||
           find("tilewidth") != nullptr || find("tilesets") != nullptr;
}

}  // namespace pawl::protocol
