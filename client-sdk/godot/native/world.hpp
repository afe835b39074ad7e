// A world to read, and within rules the game to act through. PawlWorld and PawlGame wrap it.
#pragma once

#include "api.hpp"

namespace pawl::godot {

/// A script may keep a world for longer than its handles last. So whoever owns those keeps the
/// Loan, and the world has only a weak pointer to it.
struct Loan {
    pawl_world* world = nullptr;
    pawl_game* game = nullptr;
};

class World : public Instance {
public:
    static constexpr const char* className = "PawlNativeWorld";
    static void bind();

    explicit World(std::weak_ptr<const Loan> loan) : loan_(std::move(loan)) {}

private:
    [[nodiscard]] Loan handles() const;
    [[nodiscard]] pawl_world* world() const { return handles().world; }
    [[nodiscard]] pawl_game* game() const { return handles().game; }

    Variant info();
    Variant hash();
    Variant list(std::int32_t entity);
    Variant find(std::int32_t entity, const std::string& name);
    Variant name(std::int64_t id);
    Variant tag(std::int64_t id);
    Variant data(std::int64_t id);
    Variant tagged(const std::string& tag);
    Variant jointsOf(std::int64_t body);
    Variant definition(std::int32_t entity, std::int64_t id);
    Variant players();
    Variant keys();
    Variant value(const std::string& key);
    Variant body(std::int64_t id);
    Variant joint(std::int64_t id);
    Variant character(std::int64_t body);
    Variant contacts(std::int64_t body);
    Variant tileAt(std::int64_t body, Vector2 point);
    Variant tiles(std::int64_t body);
    Variant tileKind(std::int64_t body, std::uint32_t kind);
    Variant cast(const Variant& shape, Vector2 from, double rotation, Vector2 motion,
                 const Variant& filter);
    Variant overlap(const Variant& shape, Vector2 position, double rotation, const Variant& filter);

    Variant events();
    Variant messages();
    Variant command(const std::string& json);
    Variant newId(std::uint32_t owner);
    Variant random();
    void fail(const std::string& message);
    void log(const std::string& line);
    void kick(std::uint32_t player, const std::string& reason, bool ban);
    void finish(const std::string& json);

    std::weak_ptr<const Loan> loan_;
};

}  // namespace pawl::godot
