// A table becomes the nodes that parsing its JSON would give, so that commands are read, and their
// mistakes worded, by the same code as in a scene.
#include "lua/reading.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "binder.hpp"
#include "lua/freezing.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::rules::lua {
namespace {

using protocol::Document;
using protocol::Node;

constexpr double instructionsPerNode = 10;

class DocumentMaker {
public:
    /// In a command, a table of `x` and `y` alone is a vector.
    enum class Use : std::uint8_t { command, json };

    DocumentMaker(lua_State* state, Use use) : state_(state), use_(use) {
        document_.nodes.reserve(16);
    }

    Document make(int index) && {
        add(lua_absindex(state_, index), {}, 0);
        return std::move(document_);
    }

private:
    Node::Slice keep(int index) {
        const std::string_view text = textAt(state_, index);
        Sandbox::of(state_).charge(static_cast<double>(text.size()));
        const auto begin = static_cast<std::uint32_t>(document_.strings.size());
        document_.strings += text;
        return {begin, static_cast<std::uint32_t>(text.size())};
    }

    void add(int index, Node::Slice key, std::size_t depth) {
        Sandbox::of(state_).charge(instructionsPerNode);
        Node node{.key = key};
        const int type = lua_type(state_, index);
        if (type == LUA_TTABLE) {
            addTable(index, key, depth);
            return;
        }
        if (type == LUA_TBOOLEAN) {
            node.type = Node::Type::boolean;
            node.bits = lua_toboolean(state_, index) != 0 ? 1 : 0;
        } else if (lua_isinteger(state_, index) != 0) {
            const auto bits = static_cast<std::uint64_t>(lua_tointeger(state_, index));
            node.type = Node::Type::whole;
            node.negative = lua_tointeger(state_, index) < 0;
            node.bits = node.negative ? 0 - bits : bits;
        } else if (type == LUA_TNUMBER) {
            node.type = Node::Type::real;
            const double number = lua_tonumber(state_, index);
            std::memcpy(&node.bits, &number, sizeof number);
        } else if (type == LUA_TSTRING) {
            const Node::Slice text = keep(index);
            node.type = Node::Type::text;
            node.bits = std::uint64_t{text.size} << 32U | text.begin;
        } else if (type != LUA_TNIL) {
            fail(state_,
                 std::string("a ") + lua_typename(state_, type) + " cannot be stored or sent");
        }
        document_.nodes.push_back(node);
    }

    void addTable(int index, Node::Slice key, std::size_t depth) {
        if (depth == protocol::maxJsonDepth)
            fail(state_, "a table holds itself, or is nested too deep");
        luaL_checkstack(state_, 6, nullptr);
        pushEntries(state_, index);
        const int table = lua_gettop(state_);
        const std::size_t first = document_.nodes.size();
        document_.nodes.push_back({.type = Node::Type::array, .key = key});
        const bool isData = use_ == Use::command && document_.key(document_.nodes.back()) == "data";
        const auto length = static_cast<lua_Integer>(lua_rawlen(state_, table));
        std::size_t count = 0;
        if (length > 0) {
            count = addItems(table, length, depth);
        } else if (use_ == Use::command && !isData && depth > 0 && addVector(table)) {
            count = 2;
        } else {
            count = addMembers(table, depth, isData);
            if (count > 0 || depth == 0) document_.nodes[first].type = Node::Type::object;
            if (count == 0 && isData) document_.nodes[first].type = Node::Type::null;
        }
        document_.nodes[first].bits = count;
        document_.nodes[first].extent = static_cast<std::uint32_t>(document_.nodes.size() - first);
        lua_pop(state_, 1);
    }

    std::size_t addItems(int table, lua_Integer length, std::size_t depth) {
        for (lua_Integer item = 1; item <= length; ++item) {
            lua_rawgeti(state_, table, item);
            add(table + 1, {}, depth + 1);
            lua_pop(state_, 1);
        }
        lua_Integer entries = 0;
        for (lua_pushnil(state_); entries <= length && lua_next(state_, table) != 0;
             lua_pop(state_, 1))
            ++entries;
        if (entries != length) failForKeys();
        return static_cast<std::size_t>(length);
    }

    bool addVector(int table) {
        const bool isVector = lua_getfield(state_, table, "x") == LUA_TNUMBER &&
                              lua_getfield(state_, table, "y") == LUA_TNUMBER;
        if (isVector) {
            add(table + 1, {}, 0);
            add(table + 2, {}, 0);
        }
        lua_settop(state_, table);
        return isVector;
    }

    std::size_t addMembers(int table, std::size_t depth, bool isData) {
        std::size_t count = 0;
        for (lua_pushnil(state_); lua_next(state_, table) != 0; lua_pop(state_, 1)) {
            if (lua_type(state_, table + 1) != LUA_TSTRING) failForKeys();
            if (isData && lua_istable(state_, table + 2))
                fail(state_, "data holds booleans, numbers and text, but no tables");
            add(table + 2, keep(table + 1), depth + 1);
            ++count;
        }
        if (isData) sortLast(count);
        return count;
    }

    /// The order of data reaches the state, and Lua's own order changes from run to run.
    void sortLast(std::size_t leaves) {
        std::vector<Node>& nodes = document_.nodes;
        std::sort(
            nodes.end() - static_cast<std::ptrdiff_t>(leaves), nodes.end(),
            [&](const Node& a, const Node& b) { return document_.key(a) < document_.key(b); });
    }

    [[noreturn]] void failForKeys() const {
        fail(state_, "a table must be a list with no gaps, or have only text as its keys");
    }

    lua_State* state_;
    Use use_;
    Document document_;
};

/// Objects go in the order of their keys, since Lua's own order changes from run to run.
void writeNode(const Document& document, const Node& node, protocol::JsonWriter& json) {
    if (node.type == Node::Type::array) {
        json.beginArray();
        for (const Node& item : node) writeNode(document, item, json);
        json.endArray();
    } else if (node.type == Node::Type::object) {
        std::vector<const Node*> members;
        for (const Node& member : node) members.push_back(&member);
        std::sort(members.begin(), members.end(), [&](const Node* a, const Node* b) {
            return document.key(*a) < document.key(*b);
        });
        json.beginObject();
        for (const Node* member : members)
            writeNode(document, *member, json.key(document.key(*member)));
        json.endObject();
    } else if (node.type == Node::Type::text) {
        json.value(document.text(node));
    } else if (node.type == Node::Type::real && !std::isfinite(node.number())) {
        throw Error(ErrorCode::outOfRange, "a number that is not finite cannot be stored or sent");
    } else if (node.type == Node::Type::real) {
        // So that it comes back as a float.
        const std::string digits = document.show(node);
        json.raw(digits.find_first_of(".e") == std::string::npos ? digits + ".0" : digits);
    } else {
        json.raw(document.show(node));
    }
}

/// The binder starts its messages with a place, which is the sandbox's to give.
template <class Read>
void bindTable(lua_State* state, int index, Read read) {
    luaL_checktype(state, index, LUA_TTABLE);
    const Document document = DocumentMaker(state, DocumentMaker::Use::command).make(index);
    protocol::Binder binder(document);
    binder.setCheckRanges(false);
    binder.setPackedIds(true);
    try {
        read(binder, document.root());
    } catch (const Error& error) {
        const std::string_view message = error.what();
        throw Error(error.code(), std::string(message.substr(message.find(' ') + 1)));
    }
}

}  // namespace

std::string_view textAt(lua_State* state, int index) {
    luaL_checktype(state, index, LUA_TSTRING);
    std::size_t size = 0;
    const char* text = lua_tolstring(state, index, &size);
    return {text, size};
}

Ref refAt(lua_State* state, int index) {
    if (lua_type(state, index) == LUA_TSTRING) return std::string(textAt(state, index));
    if (lua_isinteger(state, index) == 0) luaL_typeerror(state, index, "a name or an id");
    return protocol::unpackId(static_cast<std::uint64_t>(lua_tointeger(state, index)));
}

Point pointAt(lua_State* state, int index) {
    luaL_checktype(state, index, LUA_TTABLE);
    const auto coordinate = [&](const char* name, lua_Integer place) {
        if (lua_getfield(state, index, name) != LUA_TNUMBER) {
            lua_pop(state, 1);
            if (lua_geti(state, index, place) != LUA_TNUMBER)
                luaL_typeerror(state, index, "a vector");
        }
        const double number = lua_tonumber(state, -1);
        lua_pop(state, 1);
        return number;
    };
    return {coordinate("x", 1), coordinate("y", 2)};
}

PlayerId playerAt(lua_State* state, int index) {
    const lua_Integer id = luaL_checkinteger(state, index);
    if (!std::in_range<PlayerId>(id)) luaL_argerror(state, index, "that is no player's id");
    return static_cast<PlayerId>(id);
}

Datum datumAt(lua_State* state, std::string_view key, int index) {
    Datum datum{std::string(key)};
    if (lua_isboolean(state, index)) {
        datum.boolean = lua_toboolean(state, index) != 0;
    } else if (lua_isinteger(state, index) != 0) {
        datum.integer = lua_tointeger(state, index);
    } else if (lua_type(state, index) == LUA_TNUMBER) {
        datum.real = lua_tonumber(state, index);
    } else if (lua_type(state, index) == LUA_TSTRING) {
        datum.text = textAt(state, index);
    } else if (!lua_isnoneornil(state, index)) {
        luaL_typeerror(state, index, "a boolean, a number, text or nil");
    }
    return datum;
}

std::vector<Operation> operationsAt(lua_State* state, int index) {
    Command command;
    bindTable(state, index, [&](protocol::Binder& binder, const Node& root) {
        binder.command(root, command, {});
    });
    return std::move(command.operations);
}

ShapeDef shapeAt(lua_State* state, int index) {
    ShapeDef shape;
    bindTable(state, index, [&](protocol::Binder& binder, const Node& root) {
        binder.read(root, shape, "shape");
    });
    return shape;
}

std::string jsonAt(lua_State* state, int index) {
    const Document document = DocumentMaker(state, DocumentMaker::Use::json).make(index);
    protocol::JsonWriter json;
    writeNode(document, document.root(), json);
    return json.str();
}

}  // namespace pawl::rules::lua
