#include "tiled/files.hpp"

#include <algorithm>
#include <filesystem>

#include "importing/names.hpp"
#include "tiled/xml.hpp"

namespace pawl::tiled {

Element ExternalFiles::open(const Element& from, std::string_view key, std::string_view type) {
    constexpr std::size_t maxPathBytes = 4096;
    std::string name(from.text(key));
    if (!read_) {
        from.fail(ErrorCode::invalid,
                  "the " + std::string(type) + " " + quote(name) +
                      " is another file, and none is opened for a map that came with no folder; "
                      "embed tilesets and detach templates, or send what `pawl convert` writes");
    }
    // It is shown in messages from here on.
    if (name.empty() || fitted(name, maxPathBytes) != name) {
        from.fail(ErrorCode::invalid, quote(name) + " is no name for a file");
    }
    std::ranges::replace(name, '\\', '/');
    const std::filesystem::path folder =
        std::filesystem::path(from.document().source).parent_path();
    const std::string path = (folder / name).lexically_normal().string();
    auto found = documents_.find(path);
    if (found == documents_.end()) found = documents_.emplace(path, load(from, path, type)).first;

    const Document& document = found->second;
    return {document, document.root(), "", *warnings_};
}

Document ExternalFiles::load(const Element& from, const std::string& path, std::string_view type) {
    files_.add(1, from);
    std::string text;
    try {
        text = read_(path);
    } catch (const Error& error) {
        from.fail(error.code(), "cannot read its " + std::string(type) + ": " + error.what());
    }
    bytes_.add(text.size(), from);
    Document document = parseFile(text, path);
    const std::string_view actual = Element(document, document.root(), "", *warnings_).text("type");
    if (!actual.empty() && actual != type) {
        from.fail(ErrorCode::invalid,
                  path + " is a " + quote(actual) + ", not a " + std::string(type));
    }
    return document;
}

}  // namespace pawl::tiled
