// What offline rooms and the embedded server both make of their C arguments and callbacks.
#pragma once

#include "pawl/protocol/json.hpp"
#include "pawl/rooms.h"
#include "pawl/server/room_types.hpp"

namespace pawl::c {

/// With no text, an empty world. A `tickRate` of 0 keeps the scene's.
protocol::Scene sceneFromC(const char* text, const char* name, std::uint32_t tickRate);
protocol::RulesFile rulesFileFromC(const char* source, const char* name);
void refuseTwoKindsOfRules(const protocol::RulesFile& file, pawl_rules_callback call);
Command hostCommandFromC(const pawl_batch* batch);
Tick hostTickFromC(std::uint64_t tick);

/// Each of these three is null for a null callback.
std::unique_ptr<rules::SharedRules> roomRulesFromC(pawl_rules_callback call, void* context);
std::unique_ptr<server::Rules> vetoFromC(pawl_veto_callback call, void* context, std::string room);
std::function<void(server::LogLevel, std::string_view)> logFromC(pawl_log_callback call,
                                                                 void* context);
/// Whether this thread is within one of those three, as this library made them.
bool inRoomCallback();

void lendWorld(const World& world, pawl_read_callback read, void* context);
/// It points into its arguments.
pawl_room_status roomStatusToC(const server::RoomInfo& info, const char* journalFailure = "");

}  // namespace pawl::c
