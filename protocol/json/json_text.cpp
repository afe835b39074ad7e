#include "pawl/protocol/json_text.hpp"

#include <algorithm>
#include <utility>

#include "json/document.hpp"

#include "pawl/protocol/json_writer.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::protocol {
namespace {

class NodePrinter {
public:
    NodePrinter(const Document& document, bool keepsLines)
        : document_(&document), keepsLines_(keepsLines) {}

    std::string print(const Node& node) && {
        add(node);
        return std::move(out_);
    }

private:
    /// The parser has bounded the depth.
    void add(const Node& node) {
        for (; keepsLines_ && line_ < node.line; ++line_) out_ += '\n';
        const bool isObject = node.type == Node::Type::object;
        if (!isObject && node.type != Node::Type::array) {
            out_ += scalar(node);
            return;
        }
        out_ += isObject ? '{' : '[';
        bool first = true;
        for (const Node& child : node) {
            if (!std::exchange(first, false)) out_ += ',';
            if (isObject) out_ += toJson(document_->key(child)) + ':';
            add(child);
        }
        out_ += isObject ? '}' : ']';
    }

    [[nodiscard]] std::string scalar(const Node& node) const {
        switch (node.type) {
            case Node::Type::boolean:
                return node.bits != 0 ? "true" : "false";
            case Node::Type::whole:
                return (node.negative ? "-" : "") + std::to_string(node.bits);
            case Node::Type::real:
                return toJson(node.number());
            case Node::Type::text:
                return toJson(document_->text(node));
            default:
                return "null";
        }
    }

    const Document* document_;
    bool keepsLines_;
    std::uint32_t line_ = 1;
    std::string out_;
};

}  // namespace

std::string compactJson(std::string_view text, std::string_view source) {
    const Document document = parseDocument(text, source);
    return NodePrinter(document, false).print(document.root());
}

std::map<std::string, std::string> readEnvelope(std::string_view text, std::string_view source,
                                                std::span<const std::string_view> keys) {
    const Document document = parseDocument(text, source);
    const auto isThere = [&](std::string_view key) {
        return document.find(document.root(), key) != nullptr;
    };
    std::map<std::string, std::string> members;
    if (std::none_of(keys.begin(), keys.end(), isThere)) return members;
    for (const Node& member : document.root()) {
        const std::string key(document.key(member));
        if (std::count(keys.begin(), keys.end(), key) == 0 || members.contains(key)) {
            std::string known;
            for (const std::string_view each : keys)
                known += (known.empty() ? "" : ", ") + quote(each);
            failAt(source, member.line, ErrorCode::invalid,
                   "unknown or repeated field " + quote(key) + "; the fields here are " + known);
        }
        members[key] = NodePrinter(document, true).print(member);
    }
    return members;
}

}  // namespace pawl::protocol
