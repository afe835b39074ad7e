// The checks that a Binder makes, and how it words them.
#include <algorithm>
#include <cmath>

#include "binder.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::protocol {
namespace {

constexpr std::uint64_t maxMemoryBytes = std::uint64_t{2} << 30;

std::string singular(std::string_view list) {
    if (list == "bodies") {
        return "body";
    }
    return std::string(list.substr(0, list.size() - (list.ends_with('s') ? 1 : 0)));
}

std::vector<std::string_view> geometryOf(ShapeType type) {
    switch (type) {
        case ShapeType::circle:
            return {"radius", "center"};
        case ShapeType::box:
            return {"half_extents", "center", "angle", "radius"};
        case ShapeType::polygon:
            return {"vertices", "radius"};
        case ShapeType::capsule:
            return {"a", "b", "radius"};
        case ShapeType::segment:
            return {"a", "b"};
        case ShapeType::chain:
            break;
    }
    return {"vertices", "loop", "two_sided"};
}

}  // namespace

bool shapeTakes(ShapeType type, std::string_view field) {
    constexpr auto geometry = nameList("radius", "center", "half_extents", "angle", "a", "b",
                                       "vertices", "loop", "two_sided");
    if (std::find(geometry.begin(), geometry.end(), field) == geometry.end()) {
        return true;
    }
    const std::vector<std::string_view> own = geometryOf(type);
    return std::find(own.begin(), own.end(), field) != own.end();
}

std::vector<FieldInfo> jsonFields(const TypeInfo& type) {
    std::vector<FieldInfo> fields;
    for (const FieldInfo& field : type.fields) {
        if (!field.flatten) {
            fields.push_back(field);
            continue;
        }
        for (FieldInfo inner : jsonFields(*field.type)) {
            inner.offset += field.offset;
            fields.push_back(inner);
        }
    }
    return fields;
}

void Binder::fail(const Node& at, ErrorCode code, const std::string& cause) const {
    std::string entity;
    for (const Scope& scope : scopes_) {
        const Node* name = document_->find(*scope.node, "name");
        if (name != nullptr && name->type == Node::Type::text &&
            document_->find(*scope.node, "op") == nullptr) {
            entity += singular(scope.list) + " " + quote(document_->text(*name)) + ": ";
        } else {
            entity += std::string(scope.list) + "[" + std::to_string(scope.index) + "]: ";
        }
    }
    failAt(document_->source, at.line, code, entity + cause);
}

void Binder::mismatch(const Node& node, std::string_view field, const std::string& wanted) const {
    fail(node, ErrorCode::invalid,
         (field.empty() ? "this" : quote(field)) + " must be " + wanted + ", not " +
             document_->show(node));
}

void Binder::unknownField(const Node& member, const TypeInfo& type, Keys others) const {
    std::vector<std::string_view> known(others.begin(), others.end());
    for (const FieldInfo& field : jsonFields(type)) {
        known.push_back(field.name);
    }
    const std::string_view key = document_->key(member);
    const std::string guess = didYouMean(key, known);
    fail(member, ErrorCode::invalid,
         "unknown field " + quote(key) + (guess.empty() ? "; use " + listOf(known) : guess));
}

void Binder::requireList(const Node& node, const FieldInfo& field, std::size_t itemBytes) {
    if (node.type != Node::Type::array) {
        mismatch(node, field.name, "a list in [ ]");
    }
    requireSize(node, field, node.size());
    memoryBytes_ += node.bits * itemBytes;
    if (memoryBytes_ > maxMemoryBytes) {
        fail(node, ErrorCode::limit, "this would take more than 2 GiB of memory");
    }
}

void Binder::requireSize(const Node& node, const FieldInfo& field, std::size_t size) const {
    if (field.maxSize != 0 && size > field.maxSize) {
        fail(node, ErrorCode::limit,
             quote(field.name) + " has " + std::to_string(size) +
                 (node.type == Node::Type::text ? " bytes" : " items") + ", and the limit is " +
                 std::to_string(field.maxSize));
    }
}

void Binder::requireInRange(const Node& node, const FieldInfo& field, double value) const {
    const Range& range = field.range;
    if (!checkRanges_ || range.contains(value)) {
        return;
    }
    const bool unbounded = range.max == Range{}.max;
    fail(node, ErrorCode::outOfRange,
         quote(field.name) + " is " + (node.isNumber() ? document_->show(node) : toJson(value)) +
             ", but must be " +
             (unbounded && !std::isfinite(value)
                  ? "finite"
                  : "from " + toJson(range.min) + " to " + toJson(range.max)) +
             (range.orInfinite ? ", or \"inf\" for no bound" : ""));
}

void Binder::requireShapeFields(const Node& object, ShapeType type) const {
    for (const Node& member : object) {
        if (member.type != Node::Type::null && !shapeTakes(type, document_->key(member))) {
            fail(member, ErrorCode::invalid,
                 "a " + std::string(nameOf(type)) + " has no " + quote(document_->key(member)) +
                     "; its geometry is given by " + listOf(geometryOf(type)));
        }
    }
}

std::size_t Binder::choice(const Node& node, std::string_view field, Keys names) const {
    if (node.type != Node::Type::text) {
        mismatch(node, field, listOf(names));
    }
    const std::string_view word = document_->text(node);
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (equalIgnoringCase(word, names[i])) {
            return i;
        }
    }
    const std::string guess = didYouMean(word, names);
    fail(node, ErrorCode::invalid,
         "unknown " + std::string(field) + " " + quote(word) +
             (guess.empty() ? "; use " + listOf(names) : guess));
}

}  // namespace pawl::protocol
