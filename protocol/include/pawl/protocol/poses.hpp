// Pose frames, for viewers that run no engine. Poses are rounded to a grid, and a frame holds only
// how far each body is from a constant-velocity prediction, so rounding never builds up. Frames
// must arrive in order. docs/poses.md gives the bit layout.
#pragma once

#include <array>
#include <span>

#include "pawl/results.hpp"

namespace pawl {

/// What a viewer wants to see.
struct PoseView {
    static constexpr double everywhere = std::numeric_limits<double>::infinity();

    /// The grid of positions in metres, and of angles in radians.
    double precision = 0.001;
    double anglePrecision = 0.001;
    /// Bodies whose origin is in this box, and all static ones, since terrain reaches far from its
    /// origin.
    Point lower{-everywhere, -everywhere};
    Point upper{everywhere, everywhere};

    bool operator==(const PoseView&) const = default;
    static constexpr Range precisionRange{1e-6, 1e3};
    static constexpr auto fields() {
        using S = PoseView;
        constexpr Range corner{ranges::position.min, ranges::position.max, true};
        return fieldList(field(0, "precision", &S::precision, precisionRange),
                         field(1, "angle_precision", &S::anglePrecision, precisionRange),
                         field(2, "lower", &S::lower, corner),
                         field(3, "upper", &S::upper, corner));
    }
};

struct Pose {
    Id id{};
    Point position{};
    double angle = 0;
    bool awake = false;

    bool operator==(const Pose&) const = default;
};

/// What both ends know after a frame.
struct PoseBaseline {
    struct Axis {
        /// In grid steps: the value, and its change in the last frame.
        std::int64_t value = 0;
        std::int64_t change = 0;
        /// The order of the Golomb code for its next correction.
        unsigned order = 0;
    };
    struct Body {
        Id id{};
        bool awake = false;
        /// x, y and the angle.
        std::array<Axis, 3> axes{};
    };

    /// Frames since the last key frame, counting it; 0 before any.
    std::uint64_t frames = 0;
    Tick tick = 0;
    /// The ticks between the last two frames.
    Tick interval = 0;
    double precision = 0;
    double anglePrecision = 0;
    /// By id.
    std::vector<Body> bodies{};
};

/// One for each viewer.
class PoseEncoder {
public:
    /// Throws Error if the view is out of range.
    explicit PoseEncoder(const PoseView& view = {});

    /// Holds from the next frame, which is a key frame if a precision changed. Throws Error.
    void setView(const PoseView& view);
    /// `bodies` are all of the world's, in any order. Every frame must reach the decoder.
    [[nodiscard]] Bytes encode(Tick tick, std::span<const BodyState> bodies);
    /// How many bodies entered or moved in the last frame.
    [[nodiscard]] std::size_t movingBodies() const { return movingBodies_; }

private:
    PoseView view_;
    PoseBaseline latest_;
    std::size_t movingBodies_ = 0;
};

class PoseDecoder {
public:
    /// Throws Error, and changes nothing, if the frame is damaged or out of turn.
    void decode(std::span<const std::uint8_t> frame);
    [[nodiscard]] Tick tick() const { return latest_.tick; }
    /// Every body in view, by id.
    [[nodiscard]] std::vector<Pose> poses() const;

private:
    PoseBaseline latest_;
};

}  // namespace pawl
