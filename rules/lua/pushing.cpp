#include "lua/pushing.hpp"

#include "binder.hpp"
#include "codec/bytes.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::rules::lua {
namespace {

using protocol::Kind;
using protocol::load;
using protocol::TypeInfo;
using protocol::typeOf;

template <class T>
void pushVector(lua_State* state, Vector2<T> vector) {
    Fields(state, 2).set("x", vector.x).set("y", vector.y);
}

void pushId(lua_State* state, Id id) {
    if (id) {
        lua_pushinteger(state, packId(id));
    } else {
        lua_pushnil(state);
    }
}

void pushItems(lua_State* state, const TypeInfo& type, const void* value) {
    if (&type == &typeOf<Bytes>()) {
        push(state, protocol::asText(*static_cast<const Bytes*>(value)));
        return;
    }
    lua_newtable(state);
    if (&type == &typeOf<GameData>()) {
        for (const Datum& datum : *static_cast<const GameData*>(value)) {
            push(state, datum);
            lua_setfield(state, -2, datum.key.c_str());
        }
        return;
    }
    const TypeInfo& itemType = *type.inner[0];
    const auto* items = static_cast<const char*>(type.contents(value));
    for (std::size_t index = 0; index < type.count(value); ++index) {
        pushDescribed(state, itemType, items + index * itemType.size);
        lua_rawseti(state, -2, static_cast<lua_Integer>(index) + 1);
    }
}

void pushMembers(lua_State* state, const TypeInfo& type, const void* value) {
    if (&type == &typeOf<Ref>()) {
        const Ref& ref = *static_cast<const Ref*>(value);
        ref.id || ref.name.empty() ? pushId(state, ref.id) : push(state, ref.name);
        return;
    }
    lua_newtable(state);
    const bool isShape = &type == &typeOf<ShapeDef>();
    for (const protocol::FieldInfo& field : protocol::jsonFields(type)) {
        if (isShape && !protocol::shapeTakes(static_cast<const ShapeDef*>(value)->type, field.name))
            continue;
        push(state, field.name);
        pushDescribed(state, *field.type, field.in(value));
        lua_rawset(state, -3);
    }
}

void pushNode(lua_State* state, const protocol::Document& document, const protocol::Node& node) {
    using enum protocol::Node::Type;
    Sandbox::of(state).charge(10);
    luaL_checkstack(state, 4, nullptr);
    if (node.type == array || node.type == object) {
        lua_newtable(state);
        lua_Integer count = 0;
        for (const protocol::Node& item : node) {
            node.type == array ? push(state, ++count) : push(state, document.key(item));
            pushNode(state, document, item);
            lua_rawset(state, -3);
        }
    } else if (node.type == text) {
        push(state, document.text(node));
    } else if (node.type == whole && std::in_range<lua_Integer>(node.bits)) {
        push(state, node.negative ? 0 - node.bits : node.bits);
    } else if (node.isNumber()) {
        push(state, node.number());
    } else {
        node.type == boolean ? push(state, node.bits != 0) : lua_pushnil(state);
    }
}

}  // namespace

void pushDescribed(lua_State* state, const TypeInfo& type, const void* value) {
    Sandbox::of(state).charge(2);
    luaL_checkstack(state, 4, nullptr);
    switch (type.kind) {
        case Kind::boolean:
            return push(state, load<bool>(value));
        case Kind::signedInteger:
            return push(state, protocol::loadSigned(value, type.size));
        case Kind::unsignedInteger:
            return push(state, protocol::loadUnsigned(value, type.size));
        case Kind::real:
            return push(state, protocol::loadReal(value, type.size));
        case Kind::enumeration: {
            // A client's command reaches the veto before the world has checked it.
            const auto index = load<std::uint8_t>(value);
            return push(state, index < type.names.size() ? type.names[index] : "");
        }
        case Kind::vec2:
            return pushVector(state, load<Vec2>(value));
        case Kind::point:
            return pushVector(state, load<Point>(value));
        case Kind::id:
            return pushId(state, load<Id>(value));
        case Kind::text:
            return push(state, *static_cast<const std::string*>(value));
        case Kind::list:
            return pushItems(state, type, value);
        case Kind::optional:
            return type.count(value) == 0
                       ? lua_pushnil(state)
                       : pushDescribed(state, *type.inner[0], type.contents(value));
        case Kind::table:
            return pushMembers(state, type, value);
        case Kind::variant:
            pushMembers(state, *type.inner[type.count(value)], type.contents(value));
            push(state, type.inner[type.count(value)]->op);
            lua_setfield(state, -2, "op");
    }
}

void pushJson(lua_State* state, std::string_view json, std::string_view source) {
    Sandbox::of(state).charge(50);
    const protocol::Document document = protocol::parseDocument(json, source);
    pushNode(state, document, document.root());
}

void push(lua_State* state, const Datum& datum) {
    if (datum.boolean) return push(state, *datum.boolean);
    if (datum.integer) return push(state, *datum.integer);
    if (datum.real) return push(state, *datum.real);
    if (datum.text) return push(state, *datum.text);
    pushId(state, datum.id.value_or(Id{}));
}

}  // namespace pawl::rules::lua
