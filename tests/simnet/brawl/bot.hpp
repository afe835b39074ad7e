// A bot for examples/brawl. It knows only the world that it is shown, and sends only input.
#pragma once

#include "support/brawl.hpp"

namespace pawl::test::brawl {

enum class Errand : std::uint8_t { drive, wreckBuggy, swim };

/// Runs its errands in turn, and then hunts the nearest hero.
class Bot {
public:
    Bot(std::uint64_t seed, std::vector<Errand> errands)
        : random_(seed), errands_(std::move(errands)) {}

    Frame decide(const World& world, PlayerId me);

private:
    /// What one frame's decisions start from.
    struct View {
        const World& world;
        BodyState self;
        CharacterState footing;
    };

    /// These three are true once they are done.
    bool drive(const View& view);
    bool wreckBuggy(const View& view);
    bool swim(const View& view);
    bool runErrand(const View& view, Errand errand);
    void hunt(const View& view);

    void goTo(const View& view, Point goal, double near);
    void attack(const View& view, const BodyState& target);
    void tap(std::uint32_t button) { frame_.hold(button, !last_.holds(button)); }
    bool oneIn(std::uint64_t frames) { return random_() % frames == 0; }

    std::mt19937_64 random_;
    std::vector<Errand> errands_;
    Frame frame_;
    Frame last_;
    /// For how many frames the errand has gone well, and for how many more it holds the hook.
    int progress_ = 0;
    int hookFrames_ = 0;
    Id quarry_{};
};

}  // namespace pawl::test::brawl
