// What crosses between C and C++: errors, values, and structs whose size the caller states.
#pragma once

#include <algorithm>
#include <cstring>

#include "pawl/pawl.h"
#include "pawl/results.hpp"

namespace pawl::c {

/// Turns the exception in flight into a code, and keeps its message for pawl_last_error.
pawl_code reportException() noexcept;

/// Runs the body of an exported function.
template <class Body>
pawl_code guarded(Body body) noexcept {
    try {
        body();
        return PAWL_OK;
    } catch (...) {
        return reportException();
    }
}

template <class T>
T& required(T* pointer, const char* name) {
    if (pointer == nullptr) throw Error(ErrorCode::invalid, std::string(name) + " is null");
    return *pointer;
}

inline std::string_view requiredText(const char* text, const char* name) {
    return &required(text, name);
}

inline std::string optionalText(const char* text, const char* ifEmpty = "") {
    return text == nullptr || *text == 0 ? ifEmpty : text;
}

template <class Enum>
Enum enumFromC(std::int32_t value, const char* name) {
    if (value >= 0 && static_cast<std::size_t>(value) < namesOf(Enum{}).size()) {
        return static_cast<Enum>(value);
    }
    throw Error(ErrorCode::invalid, std::string(name) + " cannot be " + std::to_string(value));
}

template <class Enum>
    requires std::is_enum_v<Enum>
std::int32_t toC(Enum value) {
    return static_cast<std::int32_t>(value);
}
inline pawl_bool toC(bool value) {
    return value ? 1 : 0;
}
inline pawl_id toC(Id id) {
    return {id.player, id.counter};
}
inline pawl_vec2 toC(Vec2 value) {
    return {value.x, value.y};
}
inline pawl_point toC(Point value) {
    return {value.x, value.y};
}
inline Id fromC(pawl_id id) {
    return {id.player, id.counter};
}
inline Vec2 fromC(pawl_vec2 value) {
    return {value.x, value.y};
}
inline Point fromC(pawl_point value) {
    return {value.x, value.y};
}

// Lists of these are handed to C without a copy, so the layouts must match.
static_assert(sizeof(Id) == sizeof(pawl_id) && sizeof(Vec2) == sizeof(pawl_vec2));
inline const pawl_id* toC(const std::vector<Id>& ids) {
    return reinterpret_cast<const pawl_id*>(ids.data());
}
inline const pawl_vec2* toC(const std::vector<Vec2>& points) {
    return reinterpret_cast<const pawl_vec2*>(points.data());
}

/// Refuses what cannot be the size of any version of a struct.
void checkStructSize(std::size_t size);

/// Fills the caller's version of a struct, which may be shorter or longer than ours.
template <class Struct>
void giveStruct(const Struct& ours, void* theirs, std::size_t size) {
    checkStructSize(size);
    if (theirs == nullptr) throw Error(ErrorCode::invalid, "the struct to fill is null");
    std::memset(theirs, 0, size);
    std::memcpy(theirs, &ours, std::min(size, sizeof ours));
}

/// Reads the caller's version of a struct over `defaults`.
template <class Struct>
Struct takeStruct(const Struct& theirs, std::size_t size, Struct defaults) {
    checkStructSize(size);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(&theirs);
    const std::size_t known = std::min(size, sizeof defaults);
    if (std::any_of(bytes + known, bytes + size, [](std::uint8_t byte) { return byte != 0; })) {
        throw Error(ErrorCode::version, "a field is set that this version of the library lacks");
    }
    std::memcpy(&defaults, bytes, known);
    return defaults;
}

/// Where the caller wants a list. It is checked, and emptied, before any work is done.
template <class Item>
class ListRequest {
public:
    ListRequest(std::size_t itemSize, const Item** items, std::size_t* count)
        : itemSize_(itemSize),
          items_(required(items, "the list's pointer") = nullptr),
          count_(required(count, "the list's count") = 0) {
        checkStructSize(itemSize);
    }

    /// Lays out `convert(value)` for each value in `storage`, at the caller's stride.
    template <class Values, class Convert>
    void answer(Bytes& storage, const Values& values, Convert convert) const {
        storage.resize(values.size() * itemSize_);
        std::uint8_t* next = storage.data();
        for (const auto& value : values) {
            giveStruct<Item>(convert(value), next, itemSize_);
            next += itemSize_;
        }
        items_ = reinterpret_cast<const Item*>(storage.data());
        count_ = values.size();
    }

private:
    std::size_t itemSize_;
    const Item*& items_;
    std::size_t& count_;
};

}  // namespace pawl::c
