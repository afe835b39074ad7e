#include "pawl/protocol/bundle.hpp"

#include "codec/bytes.hpp"
#include "journal/record.hpp"
#include "pawl/protocol/json_writer.hpp"

namespace pawl::protocol {
namespace {

#if defined(__clang__)
constexpr const char* compiler = "Clang " __clang_version__;
#else
constexpr const char* compiler = "GCC " __VERSION__;
#endif

#if defined(__x86_64__)
constexpr const char* processor = "x86-64";
#elif defined(__aarch64__)
constexpr const char* processor = "AArch64";
#elif defined(__wasm__)
constexpr const char* processor = "WebAssembly";
#else
constexpr const char* processor = "unknown processor";
#endif

#if defined(__EMSCRIPTEN__)
constexpr const char* platform = "Emscripten";
#elif defined(_WIN32)
constexpr const char* platform = "Windows";
#elif defined(__APPLE__)
constexpr const char* platform = "macOS";
#elif defined(__linux__)
constexpr const char* platform = "Linux";
#else
constexpr const char* platform = "unknown system";
#endif

}  // namespace

std::string buildDescription() {
    return "pawl " PAWL_VERSION ", simulation revision " + std::to_string(simulationRevision) +
           ", " + compiler + ", " + processor + " " + platform;
}

Bytes encodeBundle(const DesyncBundle& bundle) {
    return wrapRecord(RecordKind::bundle, encode(bundle));
}

DesyncBundle decodeBundle(ByteView bytes) {
    return decode<DesyncBundle>(unwrapFile(bytes, RecordKind::bundle, "desync bundle"),
                                storedLimits);
}

FileType identifyFile(ByteView bytes) {
    if (bytes.size() < recordKindOffset + sizeof(RecordKind) ||
        !asText(bytes).starts_with(recordMagic)) {
        return FileType::other;
    }
    switch (load<RecordKind>(&bytes[recordKindOffset])) {
        case RecordKind::snapshot:
            return FileType::snapshot;
        case RecordKind::keyframe:
        case RecordKind::tick:
        case RecordKind::packedTick:
            return FileType::journal;
        case RecordKind::bundle:
            return FileType::bundle;
        case RecordKind::none:
            break;
    }
    return FileType::other;
}

}  // namespace pawl::protocol
