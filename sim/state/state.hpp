// State is all that affects the future. It is hashed and saved, whole.
#pragma once

#include "pawl/results.hpp"
#include "state/area_records.hpp"
#include "state/body_records.hpp"
#include "state/build_records.hpp"
#include "state/character_records.hpp"
#include "state/game_records.hpp"
#include "state/joint_records.hpp"
#include "state/link_records.hpp"
#include "state/one_way_records.hpp"
#include "state/table.hpp"
#include "state/tile_records.hpp"

namespace pawl {

using WorldTuning = BasicWorldSettings<Stored>;

struct Progress {
    Tick tick = 0;
    std::uint64_t misuse = 0;
    /// A PlayerId, as wide as its neighbours.
    std::uint64_t lastPlayer = hostPlayer;

    static constexpr auto fields() {
        using S = Progress;
        return fieldList(field(0, "tick", &S::tick), field(1, "misuse", &S::misuse),
                         field(2, "last_player", &S::lastPlayer,
                               Range{0, std::numeric_limits<PlayerId>::max()}));
    }
};

struct Name {
    Id id;
    Text text;

    static constexpr auto fields() {
        return fieldList(field(0, "id", &Name::id), field(1, "name", &Name::text));
    }
};

/// The one row of `progress`, `tuning` and `buildRules`.
inline constexpr Slot onlySlot = 0;

struct TableInfo {
    /// Stable for good: snapshots and hashes use it.
    std::uint32_t id = 0;
    std::string_view name;
    std::uint32_t capacity = 0;
};

struct State {
    Table<Progress> progress;
    Table<WorldTuning> tuning;
    Table<Name> names;
    /// These three share slots.
    Table<Body> bodies;
    Table<Motion> motions;
    Table<Push> pushes;
    Table<Collider> colliders;
    /// These two share the slots of bodies.
    Table<CharacterTuning> characterTunings;
    Table<Character> characters;
    /// A last move has the slot of its body.
    Table<LastMove> lastMoves;
    Table<Pass> passes;
    /// An area has the slot of its collider, and an immersion that of its body.
    Table<Area> areas;
    Table<Immersion> immersions;
    /// These two share slots.
    Table<Contact> contacts;
    Table<ContactImpulses> contactImpulses;
    /// And so do these.
    Table<Joint> joints;
    Table<JointLoad> jointLoads;
    /// A wrap has the slot of its part.
    Table<Part> parts;
    Table<Wrap> wraps;
    Table<Link> links;
    Table<Player> players;
    Table<Binding> bindings;
    Table<GameValue> values;
    Table<Input> inputs;
    Table<Tag> tags;
    Table<StoredDatum> data;
    Table<ControlQueue> controlQueues;
    Table<StoredBuildRules> buildRules;
    Table<StoredRegion> buildRegions;
    Table<TileMap> tileMaps;
    Table<TileChunk> tileChunks;
    Table<OpenChunk> openChunks;
    Table<StoredTileKind> tileKinds;
    /// An area has the slot of its shape.
    Table<TileShape> tileShapes;
    Table<TileArea> tileAreas;
    Table<TileDatum> tileData;

    /// The one list of tables: `visit(info, member)`.
    template <class Visit>
    static void forEachTable(Visit visit) {
        constexpr std::uint32_t bodySlots = limits::bodies + 1;
        constexpr std::uint32_t jointSlots = limits::joints + limits::links;
        constexpr std::uint32_t entities = bodySlots + jointSlots + limits::parts;
        visit(TableInfo{0, "progress", 1}, &State::progress);
        visit(TableInfo{1, "settings", 1}, &State::tuning);
        visit(TableInfo{2, "names", entities}, &State::names);
        visit(TableInfo{3, "bodies", bodySlots}, &State::bodies);
        visit(TableInfo{4, "motions", bodySlots}, &State::motions);
        visit(TableInfo{5, "pushes", bodySlots}, &State::pushes);
        visit(TableInfo{6, "shapes", limits::shapes}, &State::colliders);
        visit(TableInfo{7, "joints", jointSlots}, &State::joints);
        visit(TableInfo{8, "joint_loads", jointSlots}, &State::jointLoads);
        visit(TableInfo{9, "contacts", limits::contacts}, &State::contacts);
        visit(TableInfo{10, "contact_impulses", limits::contacts}, &State::contactImpulses);
        visit(TableInfo{11, "parts", limits::parts}, &State::parts);
        visit(TableInfo{12, "belt_wraps", limits::parts}, &State::wraps);
        visit(TableInfo{13, "links", limits::links}, &State::links);
        visit(TableInfo{18, "character_settings", bodySlots}, &State::characterTunings);
        visit(TableInfo{19, "characters", bodySlots}, &State::characters);
        visit(TableInfo{20, "players", limits::players + 1}, &State::players);
        visit(TableInfo{21, "bindings", limits::joints}, &State::bindings);
        visit(TableInfo{22, "values", limits::values}, &State::values);
        visit(TableInfo{23, "inputs", limits::players + 1}, &State::inputs);
        visit(TableInfo{24, "tags", limits::bodies + limits::joints}, &State::tags);
        visit(TableInfo{25, "data", limits::data}, &State::data);
        visit(TableInfo{26, "control_queues", limits::players + 1}, &State::controlQueues);
        visit(TableInfo{40, "last_moves", bodySlots}, &State::lastMoves);
        visit(TableInfo{41, "passes", limits::contacts}, &State::passes);
        visit(TableInfo{50, "build_rules", 1}, &State::buildRules);
        visit(TableInfo{51, "build_regions", limits::buildRegions.value}, &State::buildRegions);
        visit(TableInfo{70, "areas", limits::shapes}, &State::areas);
        visit(TableInfo{71, "immersions", bodySlots}, &State::immersions);
        visit(TableInfo{80, "tile_maps", bodySlots}, &State::tileMaps);
        visit(TableInfo{81, "tile_chunks", limits::tileChunks}, &State::tileChunks);
        visit(TableInfo{82, "open_chunks", limits::tileChunks}, &State::openChunks);
        visit(TableInfo{83, "tile_kinds", limits::tileKindItems}, &State::tileKinds);
        visit(TableInfo{84, "tile_shapes", limits::tileKindItems}, &State::tileShapes);
        visit(TableInfo{85, "tile_data", limits::tileKindItems}, &State::tileData);
        visit(TableInfo{86, "tile_areas", limits::tileKindItems}, &State::tileAreas);
    }

    void transferFrom(const State& from, Transfer how) {
        forEachTable(
            [&](const TableInfo&, auto table) { transfer(this->*table, from.*table, how); });
    }
    [[nodiscard]] const WorldTuning& settings() const { return tuning[onlySlot]; }
    [[nodiscard]] Tick tick() const { return progress[onlySlot].tick; }
};

std::uint64_t hashOf(const State& state);
std::uint64_t freshHashOf(const State& state);
std::uint64_t hashOfText(std::string_view text, std::uint64_t seed);

}  // namespace pawl
