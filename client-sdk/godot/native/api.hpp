// Pawl's C libraries. They are opened by hand, and not linked, so that one which is missing or too
// old gives an error that says so, and so that a client can ship without the server's.
#pragma once

#include <pawl/commands.h>
#include <pawl/offline.h>
#include <pawl/server.h>

#include "binding/classes.hpp"

// clang-format off
#define PAWL_CLIENT_FUNCTIONS(X) \
    X(build) X(code_name) X(last_error) X(default_options) \
    X(client_create) X(client_destroy) X(client_set_ticket) X(client_status) X(client_submit) \
    X(client_new_id) X(client_set_control) X(client_set_button) X(client_set_aim) \
    X(client_set_input_data) X(client_poll) X(client_poses) X(client_confirmed) \
    X(client_predicted) \
    X(world_list) X(world_find) X(world_name) X(world_tag) X(world_data) X(world_bodies_tagged) \
    X(world_joints_of) X(world_joint) X(world_definition) X(world_players) X(world_keys) \
    X(world_value) X(world_hash) X(world_status) X(world_body) X(world_tile_at) \
    X(world_tile_map) X(world_tiles) X(world_tile_kind) \
    X(world_contacts_of) X(world_character) X(world_cast) X(world_overlap) \
    X(game_events) X(game_messages) X(game_command) X(game_new_id) X(game_random) X(game_fail) \
    X(game_log) X(game_kick) X(game_finish) \
    X(batch_create) X(batch_destroy) X(batch_add_json) \
    X(default_offline_options) X(offline_create) X(offline_destroy) X(offline_join) \
    X(offline_set_paused) X(offline_step) X(offline_submit) X(offline_replies) X(offline_status) \
    X(offline_read)

#define PAWL_SERVER_FUNCTIONS(X) \
    X(default_server_options) X(server_create) X(server_stop) X(server_destroy) X(server_ports) \
    X(server_status) X(server_read) X(server_set_paused) X(server_step) X(server_submit) \
    X(server_replies) X(default_ticket_options) X(sign_ticket)
// clang-format on

namespace pawl::godot {

/// `api.client_poll` is `pawl_client_poll`, and so on.
struct Api {
// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member.
#define PAWL_DECLARE(name) decltype(&::pawl_##name) name;
    PAWL_CLIENT_FUNCTIONS(PAWL_DECLARE)
    PAWL_SERVER_FUNCTIONS(PAWL_DECLARE)
#undef PAWL_DECLARE
};

extern Api api;

/// Each opens its library, from the extension's own folder, unless it is open already. They throw
/// Failure. Call them on the main thread.
void openClientLibrary();
void openServerLibrary();

/// Throws Failure, with the library's reason, for any code but PAWL_OK.
void check(pawl_code code);

/// Calls a function whose last arguments take a list of sized structs, and gives that list.
template <class Item, class Function, class... Leading>
std::span<const Item> listOf(Function function, Leading... leading) {
    const Item* items = nullptr;
    std::size_t count = 0;
    check(function(leading..., sizeof(Item), &items, &count));
    return {items, count};
}

/// The same for a function that fills one sized struct.
template <class Struct, class Function, class... Leading>
Struct structOf(Function function, Leading... leading) {
    Struct result{};
    check(function(leading..., &result, sizeof result));
    return result;
}

/// The same for a function that sets one value.
template <class Value, class Function, class... Leading>
Value valueOf(Function function, Leading... leading) {
    Value result{};
    check(function(leading..., &result));
    return result;
}

}  // namespace pawl::godot
