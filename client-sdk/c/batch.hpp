// What a pawl_batch is.
#pragma once

#include <span>

#include "boundary.hpp"
#include "pawl/commands.h"

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct pawl_batch {
    /// Each is valid, and there are no more than one command may have.
    std::vector<pawl::Operation> operations;
};

namespace pawl::c {

/// Throws Error, and adds nothing, if the operation is out of range or the batch is full.
void addTo(pawl_batch* batch, Operation operation);

/// Throws Error if a caller's list is too long, or is null and not empty.
void checkList(const void* items, std::size_t count, MaxSize limit, const char* name);

inline Bytes takeBytes(const std::uint8_t* bytes, std::size_t size, MaxSize limit) {
    checkList(bytes, size, limit, "bytes");
    return {bytes, bytes + size};
}

/// Item `index` of a list that has the caller's stride.
template <class Struct>
Struct takeItem(const Struct* items, std::size_t size, std::size_t index, Struct defaults) {
    checkStructSize(size);
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(items) + index * size;
    return takeStruct(*reinterpret_cast<const Struct*>(bytes), size, defaults);
}

Datum datumFromC(const pawl_datum& given);

/// Leaves a default out, as JSON does: a joint refuses the settings of other types, even then.
template <class Slot, class Value>
void setIfChanged(Optional<Slot>& slot, Value value, Value byDefault) {
    if (value != byDefault) slot = value;
}

inline Optional<PlayerId> ownerFromC(std::uint32_t owner) {
    return owner == PAWL_CREATOR ? std::nullopt : Optional<PlayerId>(owner);
}

/// Where the caller wants the ids that a batch made, if it does.
class CreatedRequest {
public:
    CreatedRequest(const pawl_id** ids, std::size_t* count) : ids_(ids), count_(count) {
        if ((ids == nullptr) != (count == nullptr)) {
            throw Error(ErrorCode::invalid, "give both created and created_count, or neither");
        }
        answer({});
    }

    void answer(const std::vector<Id>& kept) const {
        if (ids_ == nullptr) return;
        *ids_ = toC(kept);
        *count_ = kept.size();
    }

private:
    const pawl_id** ids_;
    std::size_t* count_;
};

}  // namespace pawl::c
