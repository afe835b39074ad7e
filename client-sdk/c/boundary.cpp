#include "boundary.hpp"

#include "pawl/client/types.hpp"
#include "pawl/protocol/bundle.hpp"

namespace pawl::c {
namespace {

// Enums cross as their numbers. A value added to one must be added to the header, and here.
template <class Enum>
consteval bool endsWith(Enum last, int constant) {
    return static_cast<int>(last) == constant && namesOf(last).size() == constant + 1U;
}
static_assert(endsWith(ErrorCode::io, PAWL_IO));
static_assert(endsWith(wire::Feed::viewer, PAWL_FEED_VIEWER));
static_assert(endsWith(Role::admin, PAWL_ROLE_ADMIN));
static_assert(endsWith(client::Phase::closed, PAWL_PHASE_CLOSED));
static_assert(endsWith(wire::Pacing::stepped, PAWL_PACING_STEPPED));
static_assert(endsWith(wire::RoomState::failed, PAWL_ROOM_FAILED));
static_assert(endsWith(EventType::land, PAWL_EVENT_LAND));
static_assert(endsWith(client::Certainty::cancelled, PAWL_CANCELLED));
static_assert(endsWith(EntityType::link, PAWL_ENTITY_LINK));
static_assert(endsWith(ShapeType::chain, PAWL_SHAPE_CHAIN));
static_assert(endsWith(JointType::line, PAWL_JOINT_LINE));
static_assert(endsWith(BodyType::kinematic, PAWL_BODY_KINEMATIC));

/// Every sized struct holds a 64-bit field, and ends with no padding for a new field to hide in.
constexpr std::size_t structAlignment = 8;
constexpr std::size_t maxStructBytes = 4096;

// Of a fixed size, so that reporting cannot fail and a thread's exit runs none of our code.
thread_local std::array<char, 1024> lastError{};

pawl_code report(ErrorCode code, std::string_view message) {
    std::size_t size = std::min(message.size(), lastError.size() - 1);
    const auto continuesLetter = [](char byte) { return (byte & 0xC0) == 0x80; };
    while (size > 0 && size < message.size() && continuesLetter(message[size])) --size;
    std::copy_n(message.begin(), size, lastError.begin());
    lastError[size] = 0;
    return toC(code);
}

}  // namespace

pawl_code reportException() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return report(error.code(), error.what());
    } catch (const std::bad_alloc&) {
        return report(ErrorCode::limit, "out of memory");
    } catch (const std::exception& error) {
        return report(ErrorCode::io, error.what());
    } catch (...) {
        return report(ErrorCode::misuse, "a callback threw an exception");
    }
}

void checkStructSize(std::size_t size) {
    if (size == 0 || size % structAlignment != 0 || size > maxStructBytes) {
        throw Error(ErrorCode::invalid,
                    std::to_string(size) + " is not the size of any version of this struct");
    }
}

}  // namespace pawl::c

using namespace pawl;
using namespace pawl::c;

uint32_t pawl_api_version() {
    return PAWL_API_VERSION;
}

const char* pawl_build() {
    const char* text = "";
    guarded([&] {
        static const std::string description = protocol::buildDescription();
        text = description.c_str();
    });
    return text;
}

pawl_bool pawl_has_tls() {
    return PAWL_HAS_TLS;
}

const char* pawl_code_name(pawl_code code) {
    static constexpr auto names = namesOf(ErrorCode{});
    // NOLINTNEXTLINE(bugprone-suspicious-stringview-data-usage): each is a whole literal.
    return static_cast<std::size_t>(code) < names.size() ? names[code].data() : "unknown";
}

const char* pawl_last_error() {
    return lastError.data();
}
