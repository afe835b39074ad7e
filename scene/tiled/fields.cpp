#include "tiled/fields.hpp"

#include <algorithm>

#include "binder.hpp"
#include "codec/bytes.hpp"
#include "importing/names.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::tiled {
namespace {

/// A value is parsed wherever it applies, so a long one would multiply the work.
constexpr std::size_t maxFieldTextBytes = 1024;
constexpr std::string_view dataPrefix = "data.";

Document textDocument(std::string_view text) {
    return {"",
            {{.type = Node::Type::text, .bits = std::uint64_t{text.size()} << 32U}},
            std::string(text)};
}

/// Tiled's properties are strings unless they are told otherwise, so text may hold JSON.
Document documentFor(const Property::Value& value, const TypeInfo& type) {
    if (const auto* text = std::get_if<std::string>(&value)) {
        const std::string_view cut = std::string_view(*text).substr(0, maxFieldTextBytes);
        if (type.kind == Kind::text || type.kind == Kind::enumeration || cut != *text) {
            return textDocument(cut);
        }
        try {
            return parseDocument(cut, "");
        } catch (const Error&) {
            return textDocument(cut);
        }
    }
    Node node{.type = Node::Type::object};
    if (const auto* flag = std::get_if<bool>(&value)) {
        node = {.type = Node::Type::boolean, .bits = *flag ? 1U : 0U};
    } else if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        node = {.type = Node::Type::whole,
                .negative = *whole < 0,
                .bits = static_cast<std::uint64_t>(std::abs(*whole))};
    } else if (const auto* real = std::get_if<double>(&value)) {
        node = {.type = Node::Type::real, .bits = load<std::uint64_t>(real)};
    }
    return {"", {node}};
}

/// Throws Error with only the cause.
void bindValue(const Property::Value& value, const TypeInfo& type, void* target,
               const FieldInfo& field) {
    const Document document = documentFor(value, type);
    try {
        Binder(document).read(document.root(), type, target, field);
    } catch (const Error& error) {
        const std::string placed = error.what();
        throw Error(error.code(), placed.substr(placed.find(' ') + 1));
    }
}

const FieldInfo* fieldNamed(const std::vector<FieldInfo>& fields, std::string_view name) {
    const auto found = std::ranges::find_if(
        fields, [name](const FieldInfo& field) { return isSameName(field.name, name); });
    return found == fields.end() ? nullptr : &*found;
}

/// "fluid" and "flow.x" from "fluid.flow.x".
std::pair<std::string_view, std::string_view> splitName(std::string_view name) {
    const std::size_t dot = name.find('.');
    return {name.substr(0, dot), dot == std::string_view::npos ? "" : name.substr(dot + 1)};
}

/// A struct's fields, or the halves of a vector.
std::vector<FieldInfo> partsOf(const TypeInfo& type, Range range) {
    if (type.kind != Kind::vec2 && type.kind != Kind::point) return jsonFields(type);
    const TypeInfo& half = type.kind == Kind::vec2 ? typeOf<float>() : typeOf<double>();
    return {{.name = "x", .type = &half, .range = range},
            {.name = "y", .type = &half, .offset = half.size, .range = range}};
}

/// Sets the part of a field that `path` names, and leaves its other parts.
void bindPath(const Property::Value& value, std::string_view path, const TypeInfo& type,
              void* target, const FieldInfo& field) {
    if (type.kind == Kind::optional) {
        void* contents = type.count(target) == 0 ? type.reset(target, 1)
                                                 : const_cast<void*>(type.contents(target));
        return bindPath(value, path, *type.inner[0], contents, field);
    }
    if (path.empty()) return bindValue(value, type, target, field);
    const auto [name, rest] = splitName(path);
    const std::vector<FieldInfo> parts = partsOf(type, field.range);
    const FieldInfo* part = fieldNamed(parts, name);
    if (part == nullptr) {
        std::vector<std::string_view> names(parts.size());
        std::ranges::transform(parts, names.begin(), &FieldInfo::name);
        throw Error(ErrorCode::invalid,
                    quote(field.name) + " has no " + quote(name) + didYouMean(name, names));
    }
    bindPath(value, rest, *part->type, part->in(target), *part);
}

template <class T>
bool setOneOf(const std::vector<FieldInfo>& fields, T& target, const Property& property) {
    const auto [name, rest] = splitName(property.name);
    const FieldInfo* field = fieldNamed(fields, name);
    if (field == nullptr || std::holds_alternative<ObjectId>(property.value)) return false;
    // True gives a struct such as "fluid" its defaults, and false leaves it absent.
    const auto* flag = std::get_if<bool>(&property.value);
    const bool isSwitch = flag != nullptr && rest.empty() && field->type->kind == Kind::optional &&
                          field->type->inner[0]->kind == Kind::table;
    if (isSwitch) {
        void* slot = field->in(&target);
        if (*flag && field->type->count(slot) == 0) field->type->reset(slot, 1);
        if (!*flag && field->type->count(slot) != 0) {
            property.at.warn("false does not take away " + quote(field->name) + " once it is set");
        }
        return true;
    }
    T changed = target;
    try {
        bindPath(property.value, rest, *field->type, field->in(&changed), *field);
    } catch (const Error& error) {
        if (error.code() != ErrorCode::invalid) property.at.fail(error.code(), error.what());
        // Other games have a "category" or a "gravity" that means something else.
        property.at.warn(error.what() + std::string(", so it is kept as data"));
        return false;
    }
    target = std::move(changed);
    return true;
}

template <class T>
std::vector<FieldInfo> fieldsExcept(std::initializer_list<std::string_view> names) {
    std::vector<FieldInfo> fields = jsonFields(typeOf<T>());
    std::erase_if(fields, [&](const FieldInfo& field) {
        return std::ranges::find(names, field.name) != names.end();
    });
    return fields;
}

bool namesBodyType(const Property& property) {
    const auto* word = std::get_if<std::string>(&property.value);
    const auto isIt = [word](std::string_view name) { return equalIgnoringCase(*word, name); };
    return word != nullptr && std::ranges::any_of(namesOf(BodyType{}), isIt);
}

/// With no value for what has none to keep.
Datum datumOf(const Property& property, const EntityIds& ids) {
    Datum datum;
    if (const auto* flag = std::get_if<bool>(&property.value)) datum.boolean = *flag;
    if (const auto* whole = std::get_if<std::int64_t>(&property.value)) datum.integer = *whole;
    if (const auto* real = std::get_if<double>(&property.value)) datum.real = *real;
    if (const auto* text = std::get_if<std::string>(&property.value)) {
        datum.text = fittedText(property.at, *text);
    }
    if (const auto* object = std::get_if<ObjectId>(&property.value)) {
        if (const auto found = ids.find(object->value); found != ids.end()) {
            datum.id = found->second;
        } else if (object->value != 0) {
            property.at.warn("a reference to an object that is not in the world is left out");
        }
    }
    return datum;
}

}  // namespace

bool setField(WorldSettings& world, const Property& property) {
    static const auto fields = fieldsExcept<WorldSettings>({});
    return setOneOf(fields, world, property);
}

bool setField(ShapeDef& shape, const Property& property) {
    static const auto fields = [] {
        std::vector<FieldInfo> all = fieldsExcept<ShapeDef>({"type"});
        // Geometry is what some type of shape does not take.
        std::erase_if(all, [](const FieldInfo& field) {
            return !shapeTakes(ShapeType::circle, field.name) ||
                   !shapeTakes(ShapeType::segment, field.name);
        });
        return all;
    }();
    return setOneOf(fields, shape, property);
}

bool setField(BodyDef& body, const Property& property) {
    static const auto fields = fieldsExcept<BodyDef>(
        {"id", "name", "owner", "type", "position", "angle", "shapes", "tag", "data", "tile_map"});
    if (isSameName(property.name, "body_type") ||
        (isSameName(property.name, "type") && namesBodyType(property))) {
        readProperty(property, typeOf<Optional<BodyType>>(), &body.settings.type);
        return true;
    }
    return setOneOf(fields, body, property);
}

bool setField(JointDef& joint, const Property& property) {
    static const auto fields =
        fieldsExcept<JointDef>({"id", "name", "owner", "type", "body_a", "body_b", "anchor",
                                "anchor_a", "anchor_b", "tag", "data"});
    return setOneOf(fields, joint, property);
}

void readProperty(const Property& property, const TypeInfo& type, void* value, Range range) {
    try {
        const std::string name = fitted(property.name, limits::nameBytes.value);
        bindPath(property.value, "", type, value, {.name = name, .range = range});
    } catch (const Error& error) {
        property.at.fail(error.code(), error.what());
    }
}

void keepAsData(const Property& property, const EntityIds& ids, std::string& tag, GameData& data) {
    Datum datum = datumOf(property, ids);
    if (datum.text && isSameName(property.name, "tag")) {
        tag = *datum.text;
        return;
    }
    std::string_view name = property.name;
    name.remove_prefix(name.starts_with(dataPrefix) ? dataPrefix.size() : 0);
    datum.key = fittedText(property.at, name);
    std::erase_if(data, [&](const Datum& other) { return other.key == datum.key; });
    if (datum.key.empty()) {
        property.at.warn("a property with no name is left out");
    } else if (datum.hasValue() && data.size() == limits::dataPerEntity.value) {
        property.at.warn("properties past the first " + toJson(data.size()) +
                         " values are left out");
    } else if (datum.hasValue()) {
        data.push_back(std::move(datum));
    }
}

std::string fittedText(const Element& at, std::string_view text) {
    std::string kept = fitted(text, limits::nameBytes.value);
    if (kept != text) {
        at.warn("a name or a text is cut to one line of " + toJson(limits::nameBytes.value) +
                " bytes of UTF-8");
    }
    return kept;
}

}  // namespace pawl::tiled
