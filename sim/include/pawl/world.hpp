// A bit-deterministic 2D rigid-body world. It has no clock, I/O, globals or threads of its own, and
// `advance` is the only way to move it on. One thread may use a world at a time.
#pragma once

#include <functional>
#include <memory>
#include <span>

#include "pawl/image.hpp"
#include "pawl/results.hpp"
#include "pawl/slide.hpp"

namespace pawl {

/// All give the same bits. `sse2` is the 4-lane path, which is NEON or SIMD128 off x86.
enum class Simd : std::uint8_t { automatic, scalar, sse2, avx2, avx512 };
constexpr auto namesOf(Simd /*tag*/) {
    return nameList("auto", "scalar", "sse2", "avx2", "avx512");
}
bool isSupported(Simd simd);

/// Threads that a host lends to a world.
class Workers {
public:
    using Task = void (*)(void* context, unsigned worker);

    Workers() = default;
    Workers(const Workers&) = delete;
    Workers(Workers&&) = delete;
    Workers& operator=(const Workers&) = delete;
    Workers& operator=(Workers&&) = delete;
    virtual ~Workers() = default;

    /// Including the calling thread.
    [[nodiscard]] virtual unsigned count() const = 0;
    /// Calls `task` once for each worker index, in parallel, and returns when all are done. A step
    /// makes hundreds of calls a few microseconds apart, so idle workers should spin for a while.
    virtual void run(Task task, void* context) = 0;
};

/// How a world computes. None of it changes any result.
struct Execution {
    Simd simd = Simd::automatic;
    /// Must outlive the world.
    Workers* workers = nullptr;
};

/// A refusal of one of the operations that set a world up.
class SetupError : public Error {
public:
    SetupError(const Error& cause, std::size_t operation) : Error(cause), operation_(operation) {}
    [[nodiscard]] std::size_t operation() const { return operation_; }

private:
    std::size_t operation_;
};

struct Simulation;
struct Scratch;

/// An in-memory copy of a world, for rollback. Used again with the same world, saving and
/// restoring copy only what differs.
class SavedWorld {
public:
    SavedWorld();
    SavedWorld(const SavedWorld&) = delete;
    SavedWorld(SavedWorld&& other) noexcept;
    SavedWorld& operator=(const SavedWorld&) = delete;
    SavedWorld& operator=(SavedWorld&& other) noexcept;
    ~SavedWorld();

    /// Makes the next save, and the next restore after it, copy everything.
    void forgetSource();

private:
    friend class World;
    struct Data;
    std::unique_ptr<Data> data_;
};

/// The buffers of a step. A world has its own, but many worlds that one thread steps in turn go
/// faster, and take less memory, if they share one. One thread may use it at a time.
class Workspace {
public:
    Workspace();
    Workspace(const Workspace&) = delete;
    Workspace(Workspace&& other) noexcept;
    Workspace& operator=(const Workspace&) = delete;
    Workspace& operator=(Workspace&& other) noexcept;
    ~Workspace();

private:
    friend class World;
    std::unique_ptr<Scratch> scratch_;
};

/// Applies one more command within the tick. The outcome stands until the next.
using ApplyNow = std::function<const Outcome&(const Command&)>;
/// Called between a tick's commands and its step. It may read the world, and apply more commands.
using BeforeStep = std::function<void(const ApplyNow&)>;

class World {
public:
    /// A world at tick 0, with `setup` applied as the host. Throws Error or SetupError.
    explicit World(const WorldSettings& settings = {}, std::span<const Operation> setup = {},
                   Execution execution = {});
    /// Continues bit for bit from an image, which is checked in full. Throws Error.
    explicit World(const StateImage& image, Execution execution = {});
    World(const World&) = delete;
    World(World&& other) noexcept;
    World& operator=(const World&) = delete;
    World& operator=(World&& other) noexcept;
    ~World();

    /// Applies the commands in order and takes one step. A refused command changes nothing in the
    /// physics. The result stands until the next call.
    const TickResult& advance(std::span<const Command> commands = {});
    /// The same result, in borrowed buffers.
    const TickResult& advance(std::span<const Command> commands, Workspace& workspace);
    /// The same as advancing by `commands` and those that `beforeStep` applies. If that throws, the
    /// step is still taken.
    const TickResult& advance(std::span<const Command> commands, const BeforeStep& beforeStep);
    const TickResult& advance(std::span<const Command> commands, Workspace& workspace,
                              const BeforeStep& beforeStep);
    /// What `advance` last returned, or has so far. Loading and restoring do not bring one along.
    [[nodiscard]] const TickResult& lastResult() const;

    [[nodiscard]] Tick tick() const;
    /// Of all state. It costs what has changed since the last call.
    [[nodiscard]] std::uint64_t hash() const;
    /// The same, from every record afresh, so that damage to sleeping state shows too.
    [[nodiscard]] std::uint64_t freshHash() const;

    void save(SavedWorld& into) const;
    /// Takes on a saved state, of this world or any other.
    void restore(const SavedWorld& from);
    [[nodiscard]] StateImage image() const;
    [[nodiscard]] StateImage labelledImage() const;

    // Reading back. Lists are in an order that all replicas share. Asking for what does not exist
    // throws Error; `find` does not.
    [[nodiscard]] WorldSettings settings() const;
    /// What one player may cost in a tick: `maxWorkPerPlayer`, or its default if that is 0.
    [[nodiscard]] std::uint64_t workBudget() const;
    /// Nothing if players may build anything.
    [[nodiscard]] Optional<BuildRules> buildRules() const;
    [[nodiscard]] Counts counts() const;
    /// How many commands were refused as misuse.
    [[nodiscard]] std::uint64_t misuse() const;
    /// The zero id if there is none.
    [[nodiscard]] Id find(EntityType type, const Ref& ref) const;
    [[nodiscard]] std::vector<Id> list(EntityType type) const;
    /// Empty if it has none. It also knows what the last tick removed, which events may mention.
    [[nodiscard]] std::string name(Id id) const;
    /// Of a body or joint, and otherwise like `name`.
    [[nodiscard]] std::string tag(Id id) const;
    /// The values on a body or joint, by key. Empty if there are none, or if it is gone.
    [[nodiscard]] GameData data(Id id) const;
    /// One of those. If it is not there, the result has no value.
    [[nodiscard]] Datum datum(Id id, std::string_view key) const;

    [[nodiscard]] BodyState body(const Ref& ref) const;
    [[nodiscard]] std::vector<BodyState> bodies() const;
    [[nodiscard]] BodyDef bodyDef(const Ref& ref) const;
    /// The same, but a map has no `tiles`, which may be millions.
    [[nodiscard]] BodyDef bodyDefWithoutTiles(const Ref& ref) const;
    /// The number of each shape in `bodyDef`, which has gaps once shapes were removed.
    [[nodiscard]] std::vector<std::uint32_t> shapeNumbers(const Ref& ref) const;
    /// Nothing if the body is not a character.
    [[nodiscard]] Optional<CharacterState> character(const Ref& body) const;
    [[nodiscard]] JointState joint(const Ref& ref) const;
    [[nodiscard]] JointDef jointDef(const Ref& ref) const;
    [[nodiscard]] PartDef partDef(const Ref& ref) const;
    [[nodiscard]] LinkDef linkDef(const Ref& ref) const;
    /// The route of the belt that a link is part of.
    [[nodiscard]] std::vector<BeltArc> beltPath(const Ref& link) const;
    /// The assembly around a body, with that body at the origin.
    [[nodiscard]] Blueprint blueprint(const Ref& body) const;

    [[nodiscard]] bool hasTileMap(const Ref& body) const;
    /// A body's map, with its size and kinds but no `tiles`. Nothing if it has none.
    [[nodiscard]] Optional<TileMapDef> tileMap(const Ref& body) const;
    /// Nothing outside the map. These three throw Error for a body that has none.
    [[nodiscard]] Optional<TileState> tileAt(const Ref& body, std::int64_t x, std::int64_t y) const;
    [[nodiscard]] Optional<TileState> tileAt(const Ref& body, Point inWorld) const;
    /// What a tile's number stands for. 0 has no shapes, tag or data.
    [[nodiscard]] TileKind tileKind(const Ref& body, std::uint32_t tile) const;

    /// Those who have left are kept, until they are forgotten.
    [[nodiscard]] std::vector<PlayerState> players() const;
    [[nodiscard]] Optional<PlayerState> player(PlayerId id) const;
    /// The highest id that any player has had.
    [[nodiscard]] PlayerId lastPlayerId() const;
    /// From the game state; empty if the key is unset.
    [[nodiscard]] Bytes value(std::string_view key) const;
    [[nodiscard]] std::vector<std::string> keys() const;

    // These cost what they return, whatever the size of the world.
    /// By the other body's id, then by shape numbers. Each segment of a chain has its own.
    [[nodiscard]] std::vector<BodyContact> contactsOf(const Ref& body) const;
    /// By id.
    [[nodiscard]] std::vector<Id> jointsOf(const Ref& body) const;
    /// By id. The empty tag finds nothing.
    [[nodiscard]] std::vector<Id> bodiesTagged(std::string_view tag) const;

    // Queries. Hits are ordered by fraction, then by body id and shape number. A cast gives the
    // first hit on each kind of tile, and an overlap each tile.
    [[nodiscard]] std::vector<CastHit> castRay(Point from, Vec2 translation,
                                               QueryFilter filter = {}) const;
    [[nodiscard]] std::vector<CastHit> castShape(const ShapeDef& shape, Point from, double angle,
                                                 Vec2 translation, QueryFilter filter = {}) const;
    [[nodiscard]] std::vector<ShapeRef> overlapShape(const ShapeDef& shape, Point position,
                                                     double angle, QueryFilter filter = {}) const;
    [[nodiscard]] std::vector<ShapeRef> overlapPoint(Point point, QueryFilter filter = {}) const;
    /// Where a shape that is no chain gets to, if it slides along what it meets.
    [[nodiscard]] Slide slideShape(const ShapeDef& shape, Point from, double angle,
                                   Vec2 translation, QueryFilter filter = {},
                                   const SlideOptions& options = {}) const;

private:
    std::unique_ptr<Simulation> sim_;
};

}  // namespace pawl
