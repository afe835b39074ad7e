#include "boundary.hpp"

#include "pawl/client/types.hpp"
#include "pawl/protocol/bundle.hpp"
#include "private_api.hpp"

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

// Of a fixed size, so that reporting cannot fail and a thread's exit runs none of our code.
thread_local std::array<char, 1024> lastError{};

}  // namespace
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

const char* pawl_private_build_id() {
    return buildId();
}

pawl_code pawl_private_fail(pawl_code code, const char* message) {
    const std::string_view text = message;
    std::size_t size = std::min(text.size(), lastError.size() - 1);
    const auto continuesLetter = [](char byte) { return (byte & 0xC0) == 0x80; };
    while (size > 0 && size < text.size() && continuesLetter(text[size])) --size;
    std::copy_n(text.begin(), size, lastError.begin());
    lastError[size] = 0;
    return code;
}
