#include "binder.hpp"

#include <algorithm>
#include <cmath>

#include "codec/bytes.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::protocol {
namespace {

constexpr std::string_view batchOp = "batch";

/// Moves `owner` on to the flattened member that has the field, if one does.
const FieldInfo* findField(const TypeInfo& type, std::string_view name, void*& owner) {
    for (const FieldInfo& field : type.fields) {
        if (!field.flatten && field.name == name) {
            return &field;
        }
        void* inner = field.in(owner);
        if (const FieldInfo* found =
                field.flatten ? findField(*field.type, name, inner) : nullptr) {
            owner = inner;
            return found;
        }
    }
    return nullptr;
}

std::vector<std::string_view> withKey(Binder::Keys keys, std::string_view more) {
    std::vector<std::string_view> all(keys.begin(), keys.end());
    all.push_back(more);
    return all;
}

std::optional<double> specialNumber(std::string_view word) {
    const double sign = word.starts_with('-') ? -1 : 1;
    word.remove_prefix(word.starts_with('-') || word.starts_with('+') ? 1 : 0);
    if (equalIgnoringCase(word, "inf") || equalIgnoringCase(word, "infinity")) {
        return sign * std::numeric_limits<double>::infinity();
    }
    if (equalIgnoringCase(word, "nan")) {
        return std::numeric_limits<double>::quiet_NaN();
    }
    return std::nullopt;
}

}  // namespace

void Binder::read(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field) {
    switch (type.kind) {
        case Kind::boolean:
            if (node.type != Node::Type::boolean) {
                mismatch(node, field.name, "true or false");
            }
            return store(value, node.bits != 0);
        case Kind::signedInteger:
        case Kind::unsignedInteger:
            return whole(node, type, value, field);
        case Kind::real:
            return real(node, type, value, field);
        case Kind::enumeration:
            return store(value, static_cast<std::uint8_t>(choice(node, field.name, type.names)));
        case Kind::vec2:
        case Kind::point:
        case Kind::id:
            return pair(node, type, value, field);
        case Kind::text:
            if (node.type != Node::Type::text) {
                mismatch(node, field.name, "text in double quotes");
            }
            requireSize(node, field, document_->text(node).size());
            static_cast<std::string*>(value)->assign(document_->text(node));
            return;
        case Kind::list:
            return list(node, type, value, field);
        case Kind::optional:
            return read(node, *type.inner[0], type.reset(value, 1), field);
        case Kind::table:
            return table(node, type, value, field);
        case Kind::variant:
            return variant(node, type, value, {});
    }
}

void Binder::whole(const Node& node, const TypeInfo& type, void* value,
                   const FieldInfo& field) const {
    const double number = node.isNumber() ? node.number() : 0;
    if (!node.isNumber() || std::floor(number) != number) {
        mismatch(node, field.name, "a whole number");
    }
    requireInRange(node, field, number);
    const bool isSigned = type.kind == Kind::signedInteger;
    const std::uint64_t highest = ~std::uint64_t{0} >> (64 - 8 * type.size + (isSigned ? 1 : 0));
    const std::uint64_t deepest = isSigned ? highest + 1 : 0;
    const bool exact = node.type == Node::Type::whole;
    const bool huge = !exact && std::abs(number) >= 0x1p64;
    const std::uint64_t magnitude =
        exact || huge ? node.bits : static_cast<std::uint64_t>(std::abs(number));
    if (huge || magnitude > (number < 0 ? deepest : highest)) {
        mismatch(node, field.name,
                 "from " + (isSigned ? "-" + toJson(deepest) : "0") + " to " + toJson(highest));
    }
    const std::uint64_t bits = number < 0 ? 0 - magnitude : magnitude;
    std::memcpy(value, &bits, type.size);
}

void Binder::real(const Node& node, const TypeInfo& type, void* value,
                  const FieldInfo& field) const {
    const bool isText = node.type == Node::Type::text;
    const std::optional<double> number = node.isNumber() ? node.number()
                                         : isText        ? specialNumber(document_->text(node))
                                                         : std::nullopt;
    if (!number) {
        mismatch(node, field.name, isText ? "a number such as 0.5, without quotes" : "a number");
    }
    if (type.size == sizeof(double)) {
        requireInRange(node, field, *number);
        store(value, *number);
        return;
    }
    if (std::isfinite(*number) && std::abs(*number) > std::numeric_limits<float>::max()) {
        requireInRange(node, field, *number);
        mismatch(node, field.name, "small enough for 32 bits");
    }
    // The float nearest to a bound may lie just outside it.
    const auto rounded = static_cast<float>(*number);
    const Range& range = field.range;
    const bool atBound = range.max < Range{}.max && (rounded == static_cast<float>(range.min) ||
                                                     rounded == static_cast<float>(range.max));
    if (!atBound) {
        requireInRange(node, field, rounded);
    }
    store(value, rounded);
}

void Binder::pair(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field) {
    if (packedIds_ && type.kind == Kind::id && node.type == Node::Type::whole) {
        return store(value, unpackId(node.negative ? 0 - node.bits : node.bits));
    }
    if (node.type != Node::Type::array || node.size() != 2) {
        const bool tooMany = node.type == Node::Type::array && node.size() > 2;
        mismatch(node, field.name,
                 type.kind == Kind::id ? "an id, [player, counter]"
                 : tooMany             ? "[x, y], with a point in any decimal (0.5)"
                                       : "[x, y]");
    }
    const TypeInfo& half = type.kind == Kind::id     ? typeOf<std::uint32_t>()
                           : type.kind == Kind::vec2 ? typeOf<float>()
                                                     : typeOf<double>();
    auto* next = static_cast<char*>(value);
    for (const Node& item : node) {
        read(item, half, next, field);
        next += half.size;
    }
}

void Binder::list(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field) {
    if (&type == &typeOf<Bytes>() && node.type == Node::Type::text) {
        const std::string_view text = document_->text(node);
        requireSize(node, field, text.size());
        static_cast<Bytes*>(value)->assign(text.begin(), text.end());
        return;
    }
    if (&type == &typeOf<GameData>()) {
        return gameData(node, *static_cast<GameData*>(value), field);
    }
    const TypeInfo& itemType = *type.inner[0];
    char* next = nullptr;
    type.reset(value, 0);
    forEachItem(node, field, itemType.size, [&](const Node& item) {
        // Only now has the size been checked.
        next = next == nullptr ? static_cast<char*>(type.reset(value, node.size()))
                               : next + itemType.size;
        read(item, itemType, next,
             {.name = itemType.isScalar() ? field.name : "", .range = field.range});
    });
}

void Binder::gameData(const Node& object, GameData& into, const FieldInfo& field) {
    if (object.type != Node::Type::object) {
        mismatch(object, field.name, R"(an object such as {"health": 3})");
    }
    requireSize(object, field, object.size());
    memoryBytes_ += object.size() * sizeof(Datum);
    into.clear();
    for (const Node& member : object) {
        Datum& datum = into.emplace_back();
        datum.key = document_->key(member);
        const std::string name = "data." + datum.key;
        if (datum.key.empty() || datum.key.size() > limits::nameBytes.value) {
            fail(member, ErrorCode::invalid,
                 "the data key " + quote(datum.key) + " must have from 1 to " +
                     std::to_string(limits::nameBytes.value) + " bytes");
        }
        if (const Node* first = document_->find(object, datum.key); first != &member) {
            fail(member, ErrorCode::invalid,
                 quote(name) + " is given twice, first on line " + std::to_string(first->line));
        }
        switch (member.type) {
            case Node::Type::null:
                break;
            case Node::Type::boolean:
                read(member, datum.boolean, name);
                break;
            case Node::Type::whole:
                read(member, datum.integer, name);
                break;
            case Node::Type::real:
                read(member, datum.real, name);
                break;
            case Node::Type::text:
                read(member, datum.text, name, limits::nameBytes.value);
                break;
            case Node::Type::array:
                read(member, datum.id, name);
                break;
            case Node::Type::object:
                mismatch(member, name, "true, false, a number, text, an id or null");
        }
    }
}

void Binder::table(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field) {
    if (&type == &typeOf<Ref>()) {
        auto& ref = *static_cast<Ref*>(value);
        if (node.type == Node::Type::text) {
            read(node, ref.name, field.name, limits::nameBytes.value);
        } else if (node.type == Node::Type::array || packedIds_) {
            read(node, ref.id, field.name);
        } else {
            mismatch(node, field.name, "a name, or an id as [player, counter]");
        }
    } else if (node.type != Node::Type::object) {
        mismatch(node, field.name, "an object in { }");
    } else if (&type == &typeOf<Command>()) {
        command(node, *static_cast<Command*>(value), {});
    } else {
        members(node, type, value);
    }
}

void Binder::members(const Node& object, const TypeInfo& type, void* value, Keys others) {
    if (object.type != Node::Type::object) {
        mismatch(object, "", "an object in { }");
    }
    for (const Node& member : object) {
        const std::string_view key = document_->key(member);
        if (const Node* first = document_->find(object, key); first != &member) {
            fail(member, ErrorCode::invalid,
                 quote(key) + " is given twice, first on line " + std::to_string(first->line));
        }
        if (std::find(others.begin(), others.end(), key) != others.end()) {
            continue;
        }
        void* owner = value;
        const FieldInfo* field = findField(type, key, owner);
        if (field == nullptr) {
            unknownField(member, type, others);
        }
        if (member.type != Node::Type::null) {
            read(member, *field->type, field->in(owner), *field);
        }
    }
    const bool isShape = &type == &typeOf<ShapeDef>();
    if (isShape || type.op == JointDef::op) {
        const Node* given = document_->find(object, "type");
        if (given == nullptr || given->type == Node::Type::null) {
            const auto& names = (isShape ? typeOf<ShapeType>() : typeOf<JointType>()).names;
            fail(object, ErrorCode::invalid, "\"type\" is missing; use " + listOf(names));
        }
    }
    if (isShape) {
        requireShapeFields(object, static_cast<const ShapeDef*>(value)->type);
    }
}

void Binder::variant(const Node& object, const TypeInfo& type, void* value, Keys others) {
    if (object.type != Node::Type::object) {
        mismatch(object, "", "an object in { }");
    }
    const Node* op = document_->find(object, "op");
    if (op == nullptr) {
        fail(object, ErrorCode::invalid, R"("op" is missing, as in {"op": "destroy_body", ...})");
    }
    std::vector<std::string_view> names;
    names.reserve(type.inner.size());
    for (const TypeInfo* each : type.inner) {
        names.push_back(each->op);
    }
    const std::size_t index = choice(*op, "op", names);
    members(object, *type.inner[index], type.reset(value, index), withKey(others, "op"));
}

void Binder::command(const Node& object, Command& into, Keys others) {
    const Node* op = document_->find(object, "op");
    if (op == nullptr || op->type != Node::Type::text ||
        !equalIgnoringCase(document_->text(*op), batchOp)) {
        memoryBytes_ += sizeof(Operation);
        variant(object, typeOf<Operation>(), &into.operations.emplace_back(), others);
        return;
    }
    TypeInfo batch;
    batch.fields = {typeOf<Command>().fields.front()};
    batch.fields[0].name = "commands";
    members(object, batch, &into, withKey(others, "op"));
}

void readJsonValue(const TypeInfo& type, void* value, std::string_view text,
                   std::string_view source) {
    const Document document = parseDocument(text, source);
    Binder(document).read(document.root(), type, value, {});
}

}  // namespace pawl::protocol
