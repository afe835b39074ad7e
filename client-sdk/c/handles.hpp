// What the C API's handles are: a C++ client, and the memory that its answers point to.
#pragma once

#include "boundary.hpp"
#include "pawl/client/client.hpp"

namespace pawl::c {
class HeldWorld;
}

// NOLINTBEGIN(readability-identifier-naming): the C header names them.
struct pawl_world {
    pawl_client* owner = nullptr;
    bool predicted = false;
    /// Set for the world that rules are given.
    const pawl_game* game = nullptr;
    /// Set for a world of the caller's own, or a replay's.
    pawl::c::HeldWorld* held = nullptr;

    /// Null for a viewer. Throws Error if there is nothing to read.
    [[nodiscard]] const pawl::World* replicaIfAny() const;
    /// Throws Error for a viewer too.
    [[nodiscard]] const pawl::World& replica() const;
    [[nodiscard]] const pawl::client::Scenery& scenery() const;

    /// Each function has its own, so that no call spoils the answer of another.
    struct Answers {
        std::vector<pawl::Id> ids;
        std::string name, definition, blueprint, buildRules;
        std::vector<pawl::ShapeDef> shapeDefs;
        std::vector<pawl::PlayerState> playerStates;
        std::vector<std::string> keys;
        std::vector<const char*> keyPointers;
        pawl::Bytes shapes, players, value, belt;
        std::string tag;
        pawl::GameData data;
        pawl::Datum datum;
        std::vector<pawl::Id> tagged, joints;
        pawl::Bytes dataItems, contacts;
        pawl::TileKind tileKind;
        pawl::Bytes tileData;
        pawl::Bytes rayHits, shapeHits, pointOverlaps, shapeOverlaps, touches;
        pawl::Bytes castHits, overlaps, poses, notices, saved;
        std::vector<pawl::client::Notice> news;
        std::string entityName, entityTag, rulesLog, rulesResult;
    } answers{};
};

struct pawl_game {
    pawl_world world{};
    /// Null but within before_step.
    pawl::rules::Game* running = nullptr;
    pawl::Optional<std::string> failure{};

    /// Throws Error outside before_step.
    [[nodiscard]] pawl::rules::Game& current() const;

    struct Answers {
        std::vector<pawl::client::Notice> events, messages;
        pawl::Bytes eventItems, messageItems;
        std::vector<pawl::Id> created;
    } answers{};
};

struct pawl_client {
    pawl::wire::Feed feed = pawl::wire::Feed::replica;
    pawl::wire::View view{};
    pawl_world confirmed{this, false};
    pawl_world predicted{this, true};
    pawl_game game{{this, true, &game}};
    bool polling = false;

    struct Answers {
        std::vector<pawl::client::Notice> news;
        pawl::Bytes notices, poses;
        std::string roomMessage, journalFailure, rulesError;
        std::vector<pawl::Id> created;
    } answers{};

    /// Declared last, so that it is destroyed first: its destructor may call back.
    std::unique_ptr<pawl::client::Client> client{};
};
// NOLINTEND(readability-identifier-naming)

namespace pawl::c {

using MakeClient =
    std::function<std::unique_ptr<client::Client>(client::Options, const client::NativeOptions&)>;
/// Sets `client` to a new handle around what `make` gives, or to null if anything throws.
void createClient(const pawl_options* options, std::size_t size, pawl_client** client,
                  const MakeClient& make);

/// It points into `notice`.
pawl_notice toC(const client::Notice& notice);
/// It points into `datum`.
pawl_datum datumToC(const Datum& datum);

/// They lend `game` to the callback, unless `enabled` is false. Both must outlive them.
std::shared_ptr<rules::SharedRules> callbackRules(pawl_game& game, const bool& enabled,
                                                  pawl_rules_callback call, void* context);

}  // namespace pawl::c
