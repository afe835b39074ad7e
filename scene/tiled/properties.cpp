#include "tiled/properties.hpp"

#include "pawl/protocol/text.hpp"

namespace pawl::tiled {
namespace {

constexpr std::size_t maxPropertiesOfOne = 1000;
constexpr std::size_t maxPropertyNameBytes = 256;
/// Those that a double holds exactly.
constexpr Range wholeRange{-9e15, 9e15};

class PropertyReader {
public:
    void readList(const Element& owner, const std::string& prefix) {
        owner.forEach("properties", "property", [&](const Element& each) {
            typed(each, nested(each, prefix, each.text("name")));
        });
    }

    /// JSON keeps no types for the members of a class.
    void readUntyped(const Element& object, const std::string& prefix) {
        for (const Node& member : object.node()) {
            const std::string_view key = object.document().key(member);
            const Element at = object.inner(object.node(), "property " + quote(key));
            untyped(at, member, nested(at, prefix, key));
        }
    }

    Properties take() { return std::move(all_); }

private:
    static std::string nested(const Element& at, const std::string& prefix, std::string_view name) {
        if (prefix.size() + name.size() > maxPropertyNameBytes) {
            at.fail(ErrorCode::limit, "its name is longer than the limit of " +
                                          toJson(maxPropertyNameBytes) + " bytes");
        }
        return prefix + std::string(name);
    }

    void add(const Element& at, const std::string& name, Property::Value value) {
        if (all_.size() == maxPropertiesOfOne) {
            at.fail(ErrorCode::limit, "there are more than the limit of " +
                                          toJson(maxPropertiesOfOne) + " properties here");
        }
        all_.push_back(std::make_shared<const Property>(Property{name, std::move(value), at}));
    }

    void typed(const Element& at, const std::string& name) {
        const std::string_view type = at.text("type");
        const Node* value = at.find("value");
        // An absent value is the type's default, and null is no value at all.
        if (value == nullptr && at.document().find(at.node(), "value") != nullptr) return;
        if (type == "int") {
            add(at, name, at.whole("value", wholeRange));
        } else if (type == "float") {
            add(at, name, at.number("value", {}));
        } else if (type == "bool") {
            add(at, name, at.flag("value"));
        } else if (type == "object") {
            add(at, name, ObjectId{static_cast<std::uint32_t>(at.whole("value", {0, UINT32_MAX}))});
        } else if (at.has("properties")) {
            readList(at, name + ".");
        } else if (value != nullptr) {
            untyped(at, *value, name);
        } else if (type == "class") {
            add(at, name, Property::Defaults{});
        } else if (type != "list") {
            add(at, name, std::string());
        }
    }

    void untyped(const Element& at, const Node& value, const std::string& name) {
        switch (value.type) {
            case Node::Type::null:
                return;
            case Node::Type::boolean:
                return add(at, name, value.bits != 0);
            case Node::Type::whole:
                return add(at, name, at.toWhole(value, "value", wholeRange));
            case Node::Type::real:
                return add(at, name, value.number());
            case Node::Type::text:
                return add(at, name, std::string(at.document().text(value)));
            case Node::Type::array:
                return items(at, value, name + ".");
            case Node::Type::object:
                if (value.size() == 0) add(at, name, Property::Defaults{});
                return readUntyped(at.inner(value), name + ".");
        }
    }

    /// Counted from 1, as in Lua.
    void items(const Element& at, const Node& list, const std::string& prefix) {
        std::size_t count = 0;
        for (const Node& item : list) {
            const std::string name = nested(at, prefix, toJson(++count));
            if (item.type == Node::Type::object) {
                typed(at.inner(item), name);
            } else {
                untyped(at, item, name);
            }
        }
    }

    Properties all_;
};

}  // namespace

Properties readProperties(const Element& owner) {
    const Node* given = owner.find("properties");
    if (given != nullptr && given->type == Node::Type::object)
        return readMembers(owner.inner(*given));
    PropertyReader reader;
    reader.readList(owner, "");
    return reader.take();
}

Properties readMembers(const Element& object) {
    PropertyReader reader;
    reader.readUntyped(object, "");
    return reader.take();
}

Properties joined(Properties first, const Properties& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

bool isSameName(std::string_view a, std::string_view b) {
    while (true) {
        while (a.starts_with('_')) a.remove_prefix(1);
        while (b.starts_with('_')) b.remove_prefix(1);
        if (a.empty() || b.empty()) return a.empty() && b.empty();
        if (!equalIgnoringCase(a.substr(0, 1), b.substr(0, 1))) return false;
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
}

const Property* findProperty(const Properties& properties, std::string_view name) {
    const auto last = std::find_if(properties.rbegin(), properties.rend(),
                                   [&](const auto& each) { return isSameName(each->name, name); });
    return last == properties.rend() ? nullptr : last->get();
}

}  // namespace pawl::tiled
