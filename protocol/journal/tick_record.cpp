#include "journal/tick_record.hpp"

#include "packed/commands.hpp"

namespace pawl::protocol {

Bytes encodeRecord(const TickRecord& record) {
    return encodeRecord(record, packCommands(record.sealed.commands));
}

Bytes encodeRecord(const TickRecord& record, ByteView packedCommands) {
    constexpr std::size_t usualOtherBytes = 64;
    constexpr std::uint16_t firstFieldAfterSealed = 1;
    Packer out;
    out.reserve(packedCommands.size() + usualOtherBytes);
    out.bits(record.sealed.hash, 64);
    out.number(record.sealed.tick);
    out.flag(!packedCommands.empty());
    if (!packedCommands.empty()) out.wholeBytes(packedCommands);
    out.table(typeOf<TickRecord>(), &record, firstFieldAfterSealed);
    const Bytes payload = out.take();
    if (payload.size() > maxEncodedBytes) {
        throw Error(ErrorCode::limit, "the record would be larger than the limit of 1 GiB");
    }
    return wrapRecord(RecordKind::packedTick, payload);
}

TickRecord decodeTickRecord(const Record& record) {
    if (record.kind == RecordKind::tick) return decode<TickRecord>(record.payload, storedLimits);
    Unpacker in(record.payload, storedLimits.maxMemoryBytes);
    TickRecord tick;
    tick.sealed.hash = in.bits(64);
    tick.sealed.tick = in.number();
    if (in.flag()) tick.sealed.commands = readCommands(in, nullptr);
    in.value(tick);
    in.finish();
    return tick;
}

}  // namespace pawl::protocol
