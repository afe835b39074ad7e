#include "rube/item.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <map>

#include "codec/bytes.hpp"
#include "json/text.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::protocol::rube {
namespace {

constexpr std::size_t maxKeys = 1000;

std::optional<float> fromHex(std::string_view digits) {
    std::uint32_t bits = 0;
    const char* end = std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16).ptr;
    if (digits.size() != 8 || end != digits.data() + digits.size()) {
        return std::nullopt;
    }
    return load<float>(&bits);
}

std::string describe(Range range) {
    return "from " + toJson(range.min) + " to " + toJson(range.max);
}

}  // namespace

Item::Item(const Document& document, const Node& node, std::string place, Warnings& warnings)
    : document_(&document), node_(&node), place_(std::move(place)), warnings_(&warnings) {
    if (node.type != Node::Type::object) {
        fail(ErrorCode::invalid, "this must be an object in { }, not " + document.show(node));
    }
    if (node.size() > maxKeys) {
        fail(ErrorCode::limit, "this has more than the limit of " + toJson(maxKeys) + " keys");
    }
    std::map<std::string_view, std::uint32_t> lines;
    for (const Node& member : node) {
        if (const auto [first, isNew] = lines.emplace(document.key(member), member.line); !isNew) {
            fail(member, ErrorCode::invalid,
                 quote(first->first) + " is given twice, first on line " + toJson(first->second));
        }
    }
}

const Node* Item::find(std::string_view key) {
    understood_.push_back(key);
    const Node* found = document_->find(*node_, key);
    return found == nullptr || found->type == Node::Type::null ? nullptr : found;
}

bool Item::has(std::string_view key) {
    return find(key) != nullptr;
}

bool Item::flag(std::string_view key, bool absent) {
    const Node* node = find(key);
    if (node == nullptr) {
        return absent;
    }
    if (node->type != Node::Type::boolean && (node->type != Node::Type::whole || node->bits > 1)) {
        mismatch(*node, key, "true or false");
    }
    return node->bits != 0;
}

std::string_view Item::text(std::string_view key) {
    const Node* node = find(key);
    if (node != nullptr && node->type != Node::Type::text) {
        mismatch(*node, key, "text in double quotes");
    }
    return node == nullptr ? "" : document_->text(*node);
}

std::int64_t Item::whole(std::string_view key, std::int64_t min, std::int64_t max,
                         std::int64_t absent) {
    const Node* node = find(key);
    if (node == nullptr) {
        return absent;
    }
    const Range range{static_cast<double>(min), static_cast<double>(max)};
    if (!node->isNumber() || std::floor(node->number()) != node->number() ||
        !range.contains(node->number())) {
        mismatch(*node, key, "a whole number from " + toJson(min) + " to " + toJson(max));
    }
    return static_cast<std::int64_t>(node->number());
}

float Item::toFloat(const Node& node, std::string_view key) const {
    std::optional<float> value;
    if (node.isNumber()) {
        constexpr double largest = std::numeric_limits<float>::max();
        value = static_cast<float>(std::clamp(node.number(), -largest, largest));
    } else if (node.type == Node::Type::text) {
        const std::string_view word = document_->text(node);
        value = word == "inf" ? infinity : word == "-inf" ? -infinity : fromHex(word);
    }
    if (!value || std::isnan(*value)) {
        mismatch(node, key, "a number such as 0.5, or its eight hexadecimal digits in quotes");
    }
    // Exports hold -0 and subnormal dust where the editor meant zero.
    return std::abs(*value) < std::numeric_limits<float>::min() ? 0 : *value;
}

float Item::inRange(const Node& node, std::string_view key, Range range) const {
    const float value = toFloat(node, key);
    if (!range.contains(value)) {
        fail(node, ErrorCode::outOfRange,
             quote(key) + " is " + toJson(widen(value)) + ", but must be " + describe(range));
    }
    return value;
}

float Item::number(std::string_view key, Range range) {
    const Node* node = find(key);
    return node == nullptr ? 0 : inRange(*node, key, range);
}

float Item::clamped(std::string_view key, Range range, float absent) {
    const Node* node = find(key);
    const float value = node == nullptr ? absent : toFloat(*node, key);
    if (range.contains(value)) {
        return value;
    }
    warnings_->add(quote(key) + " is brought into Pawl's range, " + describe(range),
                   document_->source, node == nullptr ? line() : node->line, place_);
    return static_cast<float>(std::clamp<double>(value, range.min, range.max));
}

float Item::budget(std::string_view key) {
    const Node* node = find(key);
    const bool unbounded = node != nullptr && toFloat(*node, key) > ranges::budget.max;
    return unbounded ? infinity : clamped(key, ranges::budget);
}

Vec2 Item::vector(std::string_view key, Range range) {
    const Node* node = find(key);
    if (node == nullptr || (node->isNumber() && node->number() == 0)) {
        return {};
    }
    if (node->type != Node::Type::object) {
        mismatch(*node, key, R"({"x": ..., "y": ...} or 0)");
    }
    Item pair = child(key);
    const Vec2 value{pair.number("x", range), pair.number("y", range)};
    pair.finish();
    return value;
}

std::vector<Vec2> Item::points(std::string_view key) {
    if (!has(key)) {
        return {};
    }
    Item lists = child(key);
    const auto read = [&lists](std::string_view axis) {
        std::vector<float> values;
        if (const Node* list = lists.findList(axis, limits::outlineVertices.value)) {
            for (const Node& each : *list) {
                values.push_back(lists.inRange(each, axis, ranges::local));
            }
        }
        return values;
    };
    const std::vector<float> xs = read("x");
    const std::vector<float> ys = read("y");
    if (xs.size() != ys.size()) {
        lists.fail(ErrorCode::invalid,
                   "\"x\" has " + toJson(xs.size()) + " numbers and \"y\" has " +
                       toJson(ys.size()) +
                       "; they must pair up, with a point in any decimal (0.5)");
    }
    lists.finish();
    std::vector<Vec2> all(xs.size());
    for (std::size_t i = 0; i < all.size(); ++i) {
        all[i] = {xs[i], ys[i]};
    }
    return all;
}

Bytes Item::bytes(std::string_view key, std::size_t maxSize) {
    Bytes all;
    if (const Node* list = findList(key, maxSize)) {
        for (const Node& each : *list) {
            if (each.type != Node::Type::whole || each.negative || each.bits > 255) {
                mismatch(each, key, "whole numbers from 0 to 255");
            }
            all.push_back(static_cast<std::uint8_t>(each.bits));
        }
    }
    return all;
}

Item Item::child(std::string_view key) {
    const Node* node = find(key);
    if (node == nullptr) {
        fail(ErrorCode::invalid, quote(key) + " is missing");
    }
    return {*document_, *node, within(key), *warnings_};
}

const Node* Item::findList(std::string_view key, std::size_t maxSize) {
    const Node* list = find(key);
    if (list != nullptr && list->type != Node::Type::array) {
        mismatch(*list, key, "a list in [ ]");
    }
    if (list != nullptr && list->size() > maxSize) {
        fail(*list, ErrorCode::limit,
             quote(key) + " has " + toJson(list->size()) + " items, and the limit is " +
                 toJson(maxSize));
    }
    return list;
}

void Item::forEach(std::string_view key, std::size_t maxSize,
                   const std::function<void(Item&)>& visit) {
    const Node* list = findList(key, maxSize);
    if (list == nullptr) {
        return;
    }
    std::size_t index = 0;
    for (const Node& node : *list) {
        // Names repeat, so the number always shows.
        std::string place = within(key) + "[" + std::to_string(index++) + "]";
        if (const Node* name = document_->find(node, "name");
            name != nullptr && name->type == Node::Type::text) {
            place += " " + quote(document_->text(*name));
        }
        Item item(*document_, node, std::move(place), *warnings_);
        item.ignore({"path"});
        visit(item);
        item.finish();
    }
}

void Item::ignore(std::initializer_list<std::string_view> keys) {
    understood_.insert(understood_.end(), keys);
}

void Item::leaveOut(std::string_view key, std::string_view warning) {
    if (const Node* list = find(key)) {
        for (const Node& each : *list) {
            warnings_->add(warning, document_->source, each.line, place_);
        }
    }
}

void Item::finish() {
    for (const Node& member : *node_) {
        const std::string_view key = document_->key(member);
        if (!ignoreRest_ &&
            std::find(understood_.begin(), understood_.end(), key) == understood_.end()) {
            std::string text = "unknown field " + quote(key) + " is left out";
            text += warnings_->isFull() ? "" : didYouMean(key, understood_);
            warnings_->add(text, document_->source, member.line, place_);
        }
    }
}

void Item::warn(std::string_view text) const {
    warnings_->add(text, document_->source, line(), place_);
}

std::string Item::within(std::string_view part) const {
    return place_ + (place_.empty() ? "" : ": ") + std::string(part);
}

void Item::fail(ErrorCode code, const std::string& cause) const {
    fail(*node_, code, cause);
}

void Item::fail(const Node& at, ErrorCode code, const std::string& cause) const {
    failAt(document_->source, at.line, code, within(cause));
}

void Item::mismatch(const Node& node, std::string_view key, const std::string& wanted) const {
    fail(node, ErrorCode::invalid,
         quote(key) + " must be " + wanted + ", not " + document_->show(node));
}

double widen(float value) {
    return shortestDecimal(value);
}

Point widen(Vec2 value) {
    return {widen(value.x), widen(value.y)};
}

}  // namespace pawl::protocol::rube
