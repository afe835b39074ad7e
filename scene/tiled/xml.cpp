#include "tiled/xml.hpp"

#include <algorithm>
#include <pugixml.hpp>

#include "pawl/protocol/text.hpp"
#include "pawl/protocol/xml.hpp"
#include "tiled/element.hpp"

namespace pawl::tiled {
namespace {

/// Tags and attributes, and then the values that are made of them.
constexpr std::size_t maxXmlValues = 20'000'000;
constexpr std::size_t maxXmlDepth = 2 * maxJsonDepth;

class XmlConverter {
public:
    XmlConverter(std::string text, std::string_view source)
        : text_(std::move(text)), document_{std::string(source)} {}

    Document convert() {
        findLines();
        pugi::xml_document xml;
        const pugi::xml_parse_result parsed = xml.load_buffer_inplace(text_.data(), text_.size());
        if (!parsed) {
            failAt(document_.source, lineAt(parsed.offset), ErrorCode::invalid,
                   std::string("the XML is damaged or cut short: ") + parsed.description());
        }
        const pugi::xml_node root = xml.document_element();
        if (const pugi::xml_node extra = root.next_sibling(); !extra.empty()) {
            failAt(document_.source, lineAt(extra.offset_debug()), ErrorCode::invalid,
                   "there is more after the end of " + quote(root.name()));
        }
        element("", root, root.name());
        return std::move(document_);
    }

private:
    /// Before the parser, which rewrites the text.
    void findLines() {
        std::size_t values = 0;
        for (std::size_t at = 0; at < text_.size(); ++at) {
            const char each = text_[at];
            if (each == '\n' || (each == '\r' && text_[at + 1] != '\n')) {
                lineEnds_.push_back(static_cast<std::uint32_t>(at));
            }
            values += each == '<' || each == '=' ? 1 : 0;
        }
        requireRoom(values);
    }

    void requireRoom(std::size_t values) const {
        if (values > maxXmlValues) {
            failAt(document_.source, line_, ErrorCode::limit,
                   "there are more than the limit of " + toJson(maxXmlValues) + " values");
        }
    }

    [[nodiscard]] std::uint32_t lineAt(std::ptrdiff_t offset) const {
        const auto end = std::ranges::lower_bound(lineEnds_, offset);
        return static_cast<std::uint32_t>(end - lineEnds_.begin()) + 1;
    }

    Node::Slice keep(std::string_view text) {
        const auto begin = static_cast<std::uint32_t>(document_.strings.size());
        document_.strings += text;
        return {begin, static_cast<std::uint32_t>(text.size())};
    }

    void add(std::string_view key, Node::Type type, std::uint64_t bits) {
        requireRoom(document_.nodes.size() + 1);
        if (!open_.empty()) ++document_.nodes[open_.back()].bits;
        document_.nodes.push_back({type, false, line_, 1, keep(key), bits});
    }

    void text(std::string_view key, std::string_view value) {
        const Node::Slice slice = keep(value);
        add(key, Node::Type::text, std::uint64_t{slice.size} << 32U | slice.begin);
    }

    void open(std::string_view key, Node::Type type) {
        if (open_.size() == maxXmlDepth) {
            failAt(document_.source, line_, ErrorCode::limit,
                   "tags are nested deeper than the limit of " + toJson(maxXmlDepth / 2));
        }
        add(key, type, 0);
        open_.push_back(document_.nodes.size() - 1);
    }

    void close() {
        document_.nodes[open_.back()].extent =
            static_cast<std::uint32_t>(document_.nodes.size() - open_.back());
        open_.pop_back();
    }

    /// `type` stands for the tag, where JSON has such a member.
    void element(std::string_view key, pugi::xml_node node, std::string_view type = {}) {
        line_ = lineAt(node.offset_debug());
        open(key, Node::Type::object);
        if (!type.empty()) text("type", type);
        for (const pugi::xml_attribute attribute : node.attributes()) {
            if (type.empty() || std::string_view(attribute.name()) != "type") {
                text(attribute.name(), attribute.value());
            }
        }
        contents(node);
        list("properties", node.child("properties"), "property");
        close();
    }

    void list(std::string_view key, pugi::xml_node parent, const char* tag) {
        if (parent.child(tag).empty()) return;
        open(key, Node::Type::array);
        for (const pugi::xml_node each : parent.children(tag)) element("", each);
        close();
    }

    void single(pugi::xml_node parent, const char* tag) {
        if (const pugi::xml_node child = parent.child(tag)) element(tag, child);
    }

    void contents(pugi::xml_node node) {
        const std::string_view tag = node.name();
        if (tag == "map" || tag == "group") {
            list("tilesets", node, "tileset");
            layers(node);
        } else if (tag == "tileset" || tag == "tile") {
            image(node.child("image"));
            single(node, "tileoffset");
            single(node, "objectgroup");
            list("tiles", node, "tile");
        } else if (tag == "layer") {
            layerData(node.child("data"));
        } else if (tag == "chunk") {
            cells(node);
        } else if (tag == "objectgroup") {
            list("objects", node, "object");
        } else if (tag == "object") {
            figure(node);
        } else if (tag == "template") {
            single(node, "tileset");
            single(node, "object");
        } else if ((tag == "property" || tag == "item") && node.attribute("value").empty()) {
            list("value", node, "item");
            if (!node.text().empty()) text("value", node.text().get());
        }
    }

    void layers(pugi::xml_node parent) {
        open("layers", Node::Type::array);
        for (const pugi::xml_node each : parent.children()) {
            const std::string_view tag = each.name();
            if (tag == "layer" || tag == "objectgroup" || tag == "imagelayer" || tag == "group") {
                element("", each, tag == "layer" ? "tilelayer" : tag);
            }
        }
        close();
    }

    void copyAttribute(std::string_view key, pugi::xml_node node, const char* name) {
        if (const pugi::xml_attribute found = node.attribute(name)) text(key, found.value());
    }

    void image(pugi::xml_node node) {
        if (node.empty()) return;
        text("image", node.attribute("source").value());
        copyAttribute("imagewidth", node, "width");
        copyAttribute("imageheight", node, "height");
    }

    void layerData(pugi::xml_node data) {
        if (data.empty()) return;
        line_ = lineAt(data.offset_debug());
        copyAttribute("encoding", data, "encoding");
        copyAttribute("compression", data, "compression");
        if (data.child("chunk").empty()) {
            cells(data);
        } else {
            list("chunks", data, "chunk");
        }
    }

    void cells(pugi::xml_node node) {
        if (node.child("tile").empty()) {
            // A comment or CDATA splits the text.
            std::string joined;
            for (const pugi::xml_node part : node.children()) joined += part.value();
            return text("data", joined);
        }
        open("data", Node::Type::array);
        for (const pugi::xml_node tile : node.children("tile")) {
            line_ = lineAt(tile.offset_debug());
            text("", tile.attribute("gid").as_string("0"));
        }
        close();
    }

    void figure(pugi::xml_node object) {
        for (const pugi::xml_node each : object.children()) {
            const std::string_view tag = each.name();
            if (tag == "ellipse" || tag == "capsule" || tag == "point" || tag == "text") {
                add(tag, Node::Type::boolean, 1);
            } else if (tag == "polygon" || tag == "polyline") {
                points(tag, each.attribute("points").value());
            }
        }
    }

    /// "0,0 8,-4.5"
    void points(std::string_view key, std::string_view all) {
        open(key, Node::Type::array);
        while (!(all = trimmed(all)).empty()) {
            const std::string_view point = all.substr(0, all.find(' '));
            const std::size_t comma = point.find(',');
            open("", Node::Type::object);
            text("x", point.substr(0, comma));
            text("y", comma == std::string_view::npos ? "" : point.substr(comma + 1));
            close();
            all.remove_prefix(point.size());
        }
        close();
    }

    std::string text_;
    Document document_;
    std::vector<std::uint32_t> lineEnds_;
    std::vector<std::size_t> open_;
    std::uint32_t line_ = 1;
};

}  // namespace

Document parseFile(std::string_view text, std::string_view source) {
    // The JSON parser words the refusal of a text that is too large.
    if (!isXml(text) || text.size() > maxJsonBytes) return parseDocument(text, source);
    return XmlConverter(toUtf8(text, detectEncoding(text)), source).convert();
}

}  // namespace pawl::tiled
