// Fills described structs from a parsed document, and words the errors.
#pragma once

#include "json/document.hpp"
#include "pawl/protocol/reflect.hpp"

namespace pawl::protocol {

inline constexpr std::size_t maxScriptCommands = 1'000'000;

/// The fields of a struct as JSON has them: those of a flattened member stand in its place.
std::vector<FieldInfo> jsonFields(const TypeInfo& type);
/// Whether a shape of this type takes this field.
bool shapeTakes(ShapeType type, std::string_view field);

inline Id unpackId(std::uint64_t packed) {
    return {static_cast<PlayerId>(packed >> 32U), static_cast<std::uint32_t>(packed)};
}

class Binder {
public:
    using Keys = std::span<const std::string_view>;

    explicit Binder(const Document& document) : document_(&document) {}

    /// `field` gives the name, range and size that apply.
    void read(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field);
    template <class T>
    void read(const Node& node, T& value, std::string_view name, std::size_t maxSize = 0) {
        read(node, typeOf<T>(), &value, {.name = name, .maxSize = maxSize});
    }

    /// Reads an object's members, except `others`, which the caller reads.
    void members(const Node& object, const TypeInfo& type, void* value, Keys others = {});
    /// One operation, or a batch of them.
    void command(const Node& object, Command& into, Keys others);
    /// Calls `visit(item)` for each item of an array, with the item named in any error.
    template <class Visit>
    void forEachItem(const Node& array, const FieldInfo& field, std::size_t itemBytes,
                     const Visit& visit) {
        requireList(array, field, itemBytes);
        scopes_.push_back({field.name});
        for (const Node& item : array) {
            scopes_.back().node = &item;
            visit(item);
            ++scopes_.back().index;
        }
        scopes_.pop_back();
    }

    /// Off for a script, whose commands the world refuses when their tick comes.
    void setCheckRanges(bool check) { checkRanges_ = check; }
    /// On for Lua, where an id is one whole number.
    void setPackedIds(bool packed) { packedIds_ = packed; }
    [[noreturn]] void fail(const Node& at, ErrorCode code, const std::string& cause) const;

private:
    /// The item of a list that is being read.
    struct Scope {
        std::string_view list;
        std::size_t index = 0;
        const Node* node = nullptr;
    };

    [[noreturn]] void mismatch(const Node& node, std::string_view field,
                               const std::string& wanted) const;
    [[noreturn]] void unknownField(const Node& member, const TypeInfo& type, Keys others) const;
    void requireList(const Node& node, const FieldInfo& field, std::size_t itemBytes);
    void requireSize(const Node& node, const FieldInfo& field, std::size_t size) const;
    void requireInRange(const Node& node, const FieldInfo& field, double value) const;
    void requireShapeFields(const Node& object, ShapeType type) const;
    [[nodiscard]] std::size_t choice(const Node& node, std::string_view field, Keys names) const;

    void whole(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field) const;
    void real(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field) const;
    void pair(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field);
    void list(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field);
    void gameData(const Node& object, GameData& into, const FieldInfo& field);
    void table(const Node& node, const TypeInfo& type, void* value, const FieldInfo& field);
    void variant(const Node& object, const TypeInfo& type, void* value, Keys others);

    const Document* document_;
    std::vector<Scope> scopes_;
    bool checkRanges_ = true;
    bool packedIds_ = false;
    std::uint64_t memoryBytes_ = 0;
};

}  // namespace pawl::protocol
