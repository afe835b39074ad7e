#include "json/document.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "codec/bytes.hpp"
#include "json/syntax_error.hpp"
#include "json/text.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::protocol {
namespace {

constexpr std::size_t maxValues = 40'000'000;

/// A lower bound on the number of values, which takes no memory to find.
std::size_t commasBetweenValues(std::string_view json) {
    std::size_t commas = 0;
    bool inText = false;
    for (std::size_t at = 0; at < json.size(); at += json[at] == '\\' ? 2 : 1) {
        inText = inText != (json[at] == '"');
        commas += !inText && json[at] == ',' ? 1 : 0;
    }
    return commas;
}

[[noreturn]] void refuseAsTooMany(std::string_view source, std::uint32_t line) {
    failAt(source, line, ErrorCode::limit,
           "there are more than the limit of " + std::to_string(maxValues) + " values");
}

// NOLINTBEGIN(readability-identifier-naming): these names are the standard library's and
// nlohmann's.

/// An iterator that shares its position with the builder, since the parser's callbacks give none.
struct Cursor {
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;

    const char** at;

    reference operator*() const { return **at; }
    Cursor& operator++() {
        ++*at;
        return *this;
    }
    bool operator==(const Cursor& other) const { return *at == *other.at; }
};

class Builder {
public:
    Builder(Document& document, std::string_view json, std::uint32_t firstLine)
        : document_(&document), json_(json), at_(json.data()), counted_(at_), line_(firstLine) {}

    void parse() {
        const char* end = json_.data() + json_.size();
        nlohmann::json::sax_parse(Cursor{&at_}, Cursor{&end}, this);
    }

    bool null() { return add(Node::Type::null, 0); }
    bool boolean(bool value) { return add(Node::Type::boolean, value ? 1 : 0); }
    bool number_unsigned(std::uint64_t value) { return add(Node::Type::whole, value); }
    /// Only a number with a minus sign comes here, -0 among them.
    bool number_integer(std::int64_t value) {
        add(Node::Type::whole, 0 - static_cast<std::uint64_t>(value));
        document_->nodes.back().negative = true;
        return true;
    }
    bool number_float(double value, const std::string& /*text*/) {
        return add(Node::Type::real, load<std::uint64_t>(&value));
    }
    bool string(const std::string& value) {
        const Node::Slice slice = keep(value);
        return add(Node::Type::text, std::uint64_t{slice.size} << 32 | slice.begin);
    }
    bool key(const std::string& name) {
        key_ = keep(name);
        afterKey_ = true;
        accepted_ = at_;
        return true;
    }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Node::Type::object); }
    bool start_array(std::size_t /*size*/) { return open(Node::Type::array); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }
    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const nlohmann::json::exception& error) {
        constexpr int numberOverflow = 406;
        fail(ErrorCode::invalid,
             explain(SyntaxError{
                 .json = json_,
                 .acceptedBytes = static_cast<std::size_t>(accepted_ - json_.data()),
                 .readBytes = position,
                 .expected = expected(),
                 .openBracketLine = open_.empty() ? 0 : document_->nodes[open_.back()].line,
                 .overflowed = error.id == numberOverflow}));
    }
    // NOLINTEND(readability-identifier-naming)

private:
    /// The current line. It ignores the last character read, which may be a newline after a number.
    std::uint32_t line() {
        for (; at_ - counted_ > 1; ++counted_) {
            line_ += *counted_ == '\n' ? 1 : 0;
        }
        return line_;
    }

    [[noreturn]] void fail(ErrorCode code, const std::string& cause) {
        failAt(document_->source, line(), code, cause);
    }

    Node::Slice keep(const std::string& text) {
        const auto begin = static_cast<std::uint32_t>(document_->strings.size());
        document_->strings += text;
        return {begin, static_cast<std::uint32_t>(text.size())};
    }

    bool add(Node::Type type, std::uint64_t bits) {
        std::vector<Node>& nodes = document_->nodes;
        if (nodes.size() == maxValues) {
            refuseAsTooMany(document_->source, line());
        }
        if (!open_.empty()) {
            ++nodes[open_.back()].bits;
        }
        nodes.push_back({type, false, line(), 1, key_, bits});
        key_ = {};
        afterKey_ = false;
        // The parser finds the end of a number by reading one character past it.
        accepted_ = nodes.back().isNumber() ? at_ - 1 : at_;
        return true;
    }

    bool open(Node::Type type) {
        if (open_.size() == maxJsonDepth) {
            fail(ErrorCode::limit,
                 "brackets are nested deeper than the limit of " + std::to_string(maxJsonDepth));
        }
        add(type, 0);
        open_.push_back(document_->nodes.size() - 1);
        return true;
    }

    bool close() {
        document_->nodes[open_.back()].extent =
            static_cast<std::uint32_t>(document_->nodes.size() - open_.back());
        open_.pop_back();
        accepted_ = at_;
        return true;
    }

    [[nodiscard]] Expected expected() const {
        if (open_.empty()) {
            return document_->nodes.empty() ? Expected::value : Expected::end;
        }
        const Node& container = document_->nodes[open_.back()];
        if (container.type == Node::Type::array) {
            return container.size() == 0 ? Expected::value : Expected::commaAndValue;
        }
        if (afterKey_) {
            return Expected::colonAndValue;
        }
        return container.size() == 0 ? Expected::key : Expected::commaAndKey;
    }

    Document* document_;
    std::string_view json_;
    const char* at_;
    /// Just past the last key, value or bracket that the parser handed over.
    const char* accepted_ = at_;
    const char* counted_;
    std::uint32_t line_;
    Node::Slice key_{};
    bool afterKey_ = false;
    std::vector<std::size_t> open_;
};

}  // namespace

double Node::number() const {
    if (type == Type::real) {
        return load<double>(&bits);
    }
    return negative ? -static_cast<double>(bits) : static_cast<double>(bits);
}

std::string_view Document::key(const Node& member) const {
    return {strings.data() + member.key.begin, member.key.size};
}

std::string_view Document::text(const Node& node) const {
    return {strings.data() + static_cast<std::uint32_t>(node.bits),
            static_cast<std::size_t>(node.bits >> 32)};
}

const Node* Document::find(const Node& object, std::string_view name) const {
    if (object.type == Node::Type::object) {
        for (const Node& member : object) {
            if (key(member) == name) {
                return &member;
            }
        }
    }
    return nullptr;
}

std::string Document::show(const Node& node) const {
    switch (node.type) {
        case Node::Type::null:
            return "null";
        case Node::Type::boolean:
            return toJson(node.bits != 0);
        case Node::Type::whole:
            return (node.negative ? "-" : "") + toJson(node.bits);
        case Node::Type::real:
            return toJson(node.number());
        case Node::Type::text:
            return "the text " + quote(text(node));
        case Node::Type::array:
            return "a list of " + std::to_string(node.size());
        case Node::Type::object:
            break;
    }
    return "an object";
}

Document parseDocument(std::string_view text, std::string_view source, std::uint32_t firstLine) {
    if (text.size() > maxJsonBytes) {
        failAt(source, firstLine, ErrorCode::limit,
               "the text is larger than the limit of " + std::to_string(maxJsonBytes) + " bytes");
    }
    bool inComment = false;
    const std::string json = toStrictJson(toUtf8(text, detectEncoding(text)), inComment);
    if (inComment) {
        const auto lines = static_cast<std::uint32_t>(std::count(json.begin(), json.end(), '\n'));
        failAt(source, firstLine + lines, ErrorCode::invalid, "a /* comment is never closed");
    }
    if (json.size() > 2 * maxValues && commasBetweenValues(json) > maxValues) {
        refuseAsTooMany(source, firstLine);
    }
    Document document{std::string(source)};
    Builder(document, json, firstLine).parse();
    return document;
}

}  // namespace pawl::protocol
