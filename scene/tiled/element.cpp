#include "tiled/element.hpp"

#include <charconv>
#include <cmath>

#include "pawl/protocol/text.hpp"

namespace pawl::tiled {

Element::Element(const Document& document, const Node& node, std::string place, Warnings& warnings)
    : document_(&document), node_(&node), place_(std::move(place)), warnings_(&warnings) {
    if (node.type != Node::Type::object) {
        fail(ErrorCode::invalid, "this must be an object in { }, not " + document.show(node));
    }
}

const Node* Element::find(std::string_view key) const {
    const Node* found = nullptr;
    for (const Node& member : *node_) {
        if (document_->key(member) != key) continue;
        if (found != nullptr) {
            failOn(member.line, ErrorCode::invalid,
                   quote(key) + " is given twice, first on line " + toJson(found->line));
        }
        found = &member;
    }
    return found == nullptr || found->type == Node::Type::null ? nullptr : found;
}

void Element::require(std::string_view key) const {
    if (!has(key)) fail(ErrorCode::invalid, quote(key) + " is missing");
}

bool Element::flag(std::string_view key) const {
    const Node* node = find(key);
    return node != nullptr && toFlag(*node, key);
}

std::string_view Element::text(std::string_view key) const {
    const Node* node = find(key);
    if (node == nullptr) return {};
    if (node->type != Node::Type::text) mismatch(*node, key, "text in double quotes");
    return document_->text(*node);
}

double Element::number(std::string_view key, Range range, double absent) const {
    const Node* node = find(key);
    return node == nullptr ? absent : toNumber(*node, key, range);
}

std::int64_t Element::whole(std::string_view key, Range range) const {
    const Node* node = find(key);
    if (!range.contains(0)) require(key);
    return node == nullptr ? 0 : toWhole(*node, key, range);
}

Point Element::point(std::string_view x, std::string_view y) const {
    return {number(x), number(y)};
}

std::string_view Element::className() const {
    return text("class").empty() ? text("type") : text("class");
}

bool Element::toFlag(const Node& node, std::string_view name) const {
    const std::string word = node.type == Node::Type::text
                                 ? std::string(trimmed(document_->text(node)))
                                 : document_->show(node);
    if (word == "1" || equalIgnoringCase(word, "true")) return true;
    if (word == "0" || equalIgnoringCase(word, "false")) return false;
    mismatch(node, name, "true or false");
}

double Element::toNumber(const Node& node, std::string_view name, Range range) const {
    double value = 0;
    if (node.isNumber()) {
        value = node.number();
    } else if (node.type != Node::Type::text) {
        mismatch(node, name, "a number");
    } else {
        const std::string_view digits = trimmed(document_->text(node));
        const auto [end, error] =
            std::from_chars(digits.data(), digits.data() + digits.size(), value);
        if (error != std::errc{} || end != digits.data() + digits.size()) {
            mismatch(node, name, "a number such as 0.5");
        }
    }
    if (!range.contains(value)) {
        failOn(node.line, ErrorCode::outOfRange,
               quote(name) + " is " + toJson(value) + ", but must be " +
                   (range.max == Range{}.max ? "finite" : describeRange(range)));
    }
    return value;
}

std::int64_t Element::toWhole(const Node& node, std::string_view name, Range range) const {
    const double value = toNumber(node, name, range);
    if (std::floor(value) != value) mismatch(node, name, "a whole number");
    return static_cast<std::int64_t>(value);
}

Element Element::inner(const Node& node, const std::string& part) const {
    return {*document_, node, place_ + (place_.empty() || part.empty() ? "" : ": ") + part,
            *warnings_};
}

Optional<Element> Element::child(std::string_view key) const {
    const Node* node = find(key);
    if (node == nullptr) return std::nullopt;
    return inner(*node);
}

std::string Element::label(const Node& item, std::string_view noun) const {
    std::string words(noun);
    if (noun.empty()) return words;
    const Node* name = document_->find(item, "name");
    if (name != nullptr && name->type == Node::Type::text && !document_->text(*name).empty()) {
        return words + " " + quote(document_->text(*name));
    }
    const Node* id = document_->find(item, "id");
    if (id == nullptr) return words;
    if (id->type != Node::Type::text) return words + " " + document_->show(*id);
    const std::string_view digits = document_->text(*id).substr(0, 10);
    const bool isPlain = digits.find_first_not_of("0123456789") == std::string_view::npos;
    return isPlain ? words + " " + std::string(digits) : words;
}

void Element::forEach(std::string_view key, std::string_view noun,
                      const std::function<void(const Element&)>& visit) const {
    const Node* list = find(key);
    if (list == nullptr) return;
    if (list->type != Node::Type::array) mismatch(*list, key, "a list in [ ]");
    for (const Node& item : *list) visit(inner(item, label(item, noun)));
}

void Element::warn(std::string_view text) const {
    warnings_->add(text, document_->source, node_->line, place_);
}

void Element::fail(ErrorCode code, const std::string& cause) const {
    failOn(node_->line, code, cause);
}

void Element::failOn(std::uint32_t line, ErrorCode code, const std::string& cause) const {
    failAt(document_->source, line, code, place_.empty() ? cause : place_ + ": " + cause);
}

void Element::mismatch(const Node& node, std::string_view name, const std::string& wanted) const {
    failOn(node.line, ErrorCode::invalid,
           quote(name) + " must be " + wanted + ", not " + document_->show(node));
}

void Tally::add(std::uint64_t count, const Element& at) {
    if (count > limit_ - used_) {
        at.fail(ErrorCode::limit, "this takes the map past the limit of " + toJson(limit_) + " " +
                                      std::string(noun_));
    }
    used_ += count;
}

std::string_view trimmed(std::string_view text) {
    const auto isSpace = [](char each) { return each == ' ' || (each >= '\t' && each <= '\r'); };
    while (!text.empty() && isSpace(text.front())) text.remove_prefix(1);
    while (!text.empty() && isSpace(text.back())) text.remove_suffix(1);
    return text;
}

std::string describeRange(Range range) {
    return "from " + toJson(range.min) + " to " + toJson(range.max);
}

}  // namespace pawl::tiled
