#include "pawl/protocol/poses.hpp"

#include <algorithm>
#include <cstring>

#include "bit_stream.hpp"

namespace pawl {
namespace {

using Axis = PoseBaseline::Axis;
using Body = PoseBaseline::Body;

constexpr unsigned frameNumberBits = 8;
constexpr Tick maxInterval = 1U << 16U;
constexpr unsigned firstOrder = 3;
constexpr unsigned entryOrder = 10;

// Past 2^53 steps a double is coarser than the grid, so there each double counts as one step.
constexpr double exactSteps = 0x1p53;
constexpr double farthestSteps = 0x1p80;
constexpr std::int64_t exactValue = std::int64_t{1} << 53U;
constexpr std::int64_t farthestValue = exactValue + (std::int64_t{80 - 53} << 52U);

template <class To, class From>
To sameBits(From from) {
    To to{};
    std::memcpy(&to, &from, sizeof to);
    return to;
}

std::int64_t toGrid(double value, double precision) {
    const double steps = std::min(farthestSteps, (value < 0 ? -value : value) / precision);
    std::int64_t size = 0;
    if (steps < exactSteps) {
        size = static_cast<std::int64_t>(steps);
        if (steps - static_cast<double>(size) >= 0.5) ++size;
    } else {
        size = exactValue + (sameBits<std::int64_t>(steps) - sameBits<std::int64_t>(exactSteps));
    }
    return value < 0 ? -size : size;
}

double fromGrid(std::int64_t value, double precision) {
    const std::int64_t size = value < 0 ? -value : value;
    const double steps =
        size < exactValue
            ? static_cast<double>(size)
            : sameBits<double>(sameBits<std::int64_t>(exactSteps) + (size - exactValue));
    return (value < 0 ? -steps : steps) * precision;
}

/// The change at constant velocity. A jump of 2^31 steps is a teleport, which won't repeat.
std::int64_t expectedChange(const Axis& axis, const PoseBaseline& from, const PoseBaseline& to) {
    if (from.interval == 0 || bitWidth(zigzag(axis.change)) > 32) return 0;
    return axis.change * static_cast<std::int64_t>(to.interval) /
           static_cast<std::int64_t>(from.interval);
}

Axis moved(const Axis& axis, std::int64_t change, std::uint64_t correction) {
    return {axis.value + change, change, (axis.order + bitWidth(correction >> 1U)) / 2};
}

void rest(Body& body) {
    for (Axis& axis : body.axes) axis.change = 0;
}

std::uint64_t keyOf(Id id) {
    return (std::uint64_t{id.player} << 32U) | id.counter;
}
bool byId(const Body& a, const Body& b) {
    return keyOf(a.id) < keyOf(b.id);
}

std::vector<Body> bodiesInView(const PoseView& view, std::span<const BodyState> bodies) {
    std::vector<Body> seen;
    for (const BodyState& body : bodies) {
        const Point at = body.position;
        const bool inside = at.x >= view.lower.x && at.x <= view.upper.x && at.y >= view.lower.y &&
                            at.y <= view.upper.y;
        if (!inside && body.type != BodyType::fixed) continue;
        seen.push_back({body.id,
                        body.awake,
                        {{{toGrid(at.x, view.precision), 0, firstOrder},
                          {toGrid(at.y, view.precision), 0, firstOrder},
                          {toGrid(body.angle, view.anglePrecision), 0, firstOrder}}}});
    }
    if (!std::is_sorted(seen.begin(), seen.end(), byId)) std::sort(seen.begin(), seen.end(), byId);
    return seen;
}

/// How a frame differs from the one before. All but `entered` are places in the old list.
struct Difference {
    std::vector<std::size_t> left;
    std::vector<std::size_t> toggled;
    std::vector<std::size_t> moving;
    BitWriter corrections;
    std::vector<const Body*> entered;
};

/// Also gives the bodies of `to` their history.
Difference compare(const PoseBaseline& from, PoseBaseline& to) {
    Difference found;
    std::size_t place = 0;
    for (Body& body : to.bodies) {
        while (place < from.bodies.size() && byId(from.bodies[place], body)) {
            found.left.push_back(place++);
        }
        if (place == from.bodies.size() || from.bodies[place].id != body.id) {
            found.entered.push_back(&body);
            continue;
        }
        const Body& old = from.bodies[place];
        const auto sameValue = [](const Axis& a, const Axis& b) { return a.value == b.value; };
        if (body.awake != old.awake) found.toggled.push_back(place);
        if (std::equal(body.axes.begin(), body.axes.end(), old.axes.begin(), sameValue)) {
            body.axes = old.axes;
            rest(body);
        } else {
            found.moving.push_back(place);
            for (std::size_t i = 0; i < body.axes.size(); ++i) {
                const Axis& axis = old.axes[i];
                const std::int64_t change = body.axes[i].value - axis.value;
                const std::uint64_t correction = zigzag(change - expectedChange(axis, from, to));
                found.corrections.golomb(correction, axis.order);
                body.axes[i] = moved(axis, change, correction);
            }
        }
        ++place;
    }
    while (place < from.bodies.size()) found.left.push_back(place++);
    return found;
}

void writePlaces(BitWriter& out, const std::vector<std::size_t>& places) {
    out.golomb(places.size());
    std::size_t next = 0;
    for (const std::size_t place : places) {
        out.golomb(place - next);
        next = place + 1;
    }
}

/// Each is written against the one before, which tends to be near it in id and in space.
void writeEntered(BitWriter& out, const std::vector<const Body*>& entered) {
    out.golomb(entered.size());
    Body last;
    for (const Body* body : entered) {
        out.golomb(body->id.player - last.id.player);
        out.golomb(body->id.counter - (body->id.player == last.id.player ? last.id.counter : 0) -
                   1);
        out.flag(body->awake);
        for (std::size_t i = 0; i < last.axes.size(); ++i) {
            out.golomb(zigzag(body->axes[i].value - last.axes[i].value), entryOrder);
        }
        last = *body;
    }
}

void require(bool holds, const char* complaint) {
    if (!holds) throw Error(ErrorCode::corrupt, complaint);
}

void requireOnGrid(const Axis& axis) {
    require(axis.value >= -farthestValue && axis.value <= farthestValue, "a pose is out of range");
}

std::vector<std::size_t> readPlaces(BitReader& in, std::size_t size) {
    std::vector<std::size_t> places;
    std::uint64_t next = 0;
    for (std::uint64_t count = in.golomb(); count > 0; --count) {
        next += in.golomb();
        require(next < size, "it mentions a body that is not in view");
        places.push_back(static_cast<std::size_t>(next++));
    }
    return places;
}

void readEntered(BitReader& in, std::vector<Body>& bodies) {
    const std::uint64_t count = in.golomb();
    require(count + bodies.size() <= limits::bodies, "it has too many bodies");
    if (count == 0) return;
    Body body;
    for (std::uint64_t n = 0; n < count; ++n) {
        const std::uint64_t player = body.id.player + in.golomb();
        const std::uint64_t counter =
            (player == body.id.player ? body.id.counter : 0) + in.golomb() + 1;
        require(bitWidth(player | counter) <= 32, "an id is out of range");
        body.id = {static_cast<PlayerId>(player), static_cast<std::uint32_t>(counter)};
        body.awake = in.flag();
        for (Axis& axis : body.axes) {
            axis = {axis.value + unzigzag(in.golomb(entryOrder)), 0, firstOrder};
            requireOnGrid(axis);
        }
        bodies.push_back(body);
    }
    std::sort(bodies.begin(), bodies.end(), byId);
    const auto sameId = [](const Body& a, const Body& b) { return a.id == b.id; };
    require(std::adjacent_find(bodies.begin(), bodies.end(), sameId) == bodies.end(),
            "a body enters twice");
}

PoseBaseline readKeyHeader(BitReader& in) {
    PoseBaseline to;
    to.frames = 1;
    to.tick = in.bits(64);
    to.precision = sameBits<double>(in.bits(64));
    to.anglePrecision = sameBits<double>(in.bits(64));
    require(PoseView::precisionRange.contains(to.precision) &&
                PoseView::precisionRange.contains(to.anglePrecision),
            "its precision is out of range");
    return to;
}

PoseBaseline readChanges(BitReader& in, const PoseBaseline& from) {
    const std::uint64_t number = in.bits(frameNumberBits);
    require(from.frames > 0 && number == from.frames % (1U << frameNumberBits),
            "it does not follow the frame before");
    PoseBaseline to = from;
    ++to.frames;
    to.interval = in.golomb();
    require(to.interval <= maxInterval, "its tick is out of range");
    to.tick += to.interval;

    const auto left = readPlaces(in, from.bodies.size());
    for (const std::size_t place : readPlaces(in, from.bodies.size())) {
        to.bodies[place].awake = !from.bodies[place].awake;
    }
    for (Body& body : to.bodies) rest(body);
    for (const std::size_t place : readPlaces(in, from.bodies.size())) {
        for (std::size_t i = 0; i < 3; ++i) {
            const Axis& axis = from.bodies[place].axes[i];
            const std::uint64_t correction = in.golomb(axis.order);
            to.bodies[place].axes[i] =
                moved(axis, expectedChange(axis, from, to) + unzigzag(correction), correction);
            requireOnGrid(to.bodies[place].axes[i]);
        }
    }
    for (const std::size_t place : left) to.bodies[place].id = {};
    std::erase_if(to.bodies, [](const Body& body) { return !body.id; });
    return to;
}

}  // namespace

PoseEncoder::PoseEncoder(const PoseView& view) {
    setView(view);
}

void PoseEncoder::setView(const PoseView& view) {
    if (!PoseView::precisionRange.contains(view.precision) ||
        !PoseView::precisionRange.contains(view.anglePrecision)) {
        throw Error(ErrorCode::outOfRange, "a view's precision must be from 0.000001 to 1000");
    }
    if (!(view.lower.x <= view.upper.x) || !(view.lower.y <= view.upper.y)) {
        throw Error(ErrorCode::outOfRange,
                    "a view's lower corner must be left of and below its upper corner");
    }
    view_ = view;
}

Bytes PoseEncoder::encode(Tick tick, std::span<const BodyState> bodies) {
    const bool key = latest_.precision != view_.precision ||
                     latest_.anglePrecision != view_.anglePrecision ||
                     tick - latest_.tick > maxInterval;
    PoseBaseline to{1, tick, 0, view_.precision, view_.anglePrecision, bodiesInView(view_, bodies)};
    if (!key) {
        to.frames = latest_.frames + 1;
        to.interval = tick - latest_.tick;
    }
    const PoseBaseline nothing;
    Difference difference = compare(key ? nothing : latest_, to);

    BitWriter out;
    out.flag(key);
    if (key) {
        out.bits(tick, 64);
        out.bits(sameBits<std::uint64_t>(to.precision), 64);
        out.bits(sameBits<std::uint64_t>(to.anglePrecision), 64);
    } else {
        out.bits(latest_.frames, frameNumberBits);
        out.golomb(to.interval);
        writePlaces(out, difference.left);
        writePlaces(out, difference.toggled);
        writePlaces(out, difference.moving);
        out.append(difference.corrections);
    }
    writeEntered(out, difference.entered);

    movingBodies_ = difference.moving.size() + difference.entered.size();
    latest_ = std::move(to);
    return out.take();
}

void PoseDecoder::decode(std::span<const std::uint8_t> frame) {
    try {
        BitReader in(frame);
        PoseBaseline to = in.flag() ? readKeyHeader(in) : readChanges(in, latest_);
        readEntered(in, to.bodies);
        require(in.remaining() < 8, "bytes follow its end");
        latest_ = std::move(to);
    } catch (const Error& error) {
        throw Error(error.code(), std::string("bad pose frame: ") + error.what());
    }
}

std::vector<Pose> PoseDecoder::poses() const {
    std::vector<Pose> all;
    all.reserve(latest_.bodies.size());
    for (const Body& body : latest_.bodies) {
        all.push_back({body.id,
                       {fromGrid(body.axes[0].value, latest_.precision),
                        fromGrid(body.axes[1].value, latest_.precision)},
                       fromGrid(body.axes[2].value, latest_.anglePrecision),
                       body.awake});
    }
    return all;
}

}  // namespace pawl
