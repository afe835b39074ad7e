// A tick in a journal, in the packed form that is written and the FlatBuffer of file format 1.
#pragma once

#include "journal/record.hpp"
#include "pawl/protocol/journal.hpp"

namespace pawl::protocol {

constexpr bool isTickKind(RecordKind kind) {
    return kind == RecordKind::tick || kind == RecordKind::packedTick;
}

/// The record's kind must be a tick's. Throws Error.
TickRecord decodeTickRecord(const Record& record);

}  // namespace pawl::protocol
