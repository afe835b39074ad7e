#include "client.hpp"

#include <algorithm>
#include <iterator>

#include "options.hpp"
#include "records.hpp"
#include "units.hpp"

namespace pawl::godot {
namespace {

std::uint64_t orderOf(const pawl_pose& pose) {
    return static_cast<std::uint64_t>(packId(pose.body));
}

Variant bodiesOnlyIn(std::span<const pawl_pose> these, std::span<const pawl_pose> others) {
    std::vector<pawl_pose> extra;
    std::ranges::set_difference(these, others, std::back_inserter(extra), {}, orderOf, orderOf);
    std::vector<pawl_id> ids(extra.size());
    std::ranges::transform(extra, ids.begin(), &pawl_pose::body);
    return idsToGodot(ids.data(), ids.size());
}

}  // namespace

void Client::bind() {
    const Class<Client> bound;
    bound.method<&Client::poll>("poll");
    bound.method<&Client::refreshPoses>("refresh_poses");
    bound.method<&Client::pose>("pose");
    bound.method<&Client::status>("status");
    bound.method<&Client::world>("world");
    bound.method<&Client::submit>("submit");
    bound.method<&Client::newId>("new_id");
    bound.method<&Client::setTicket>("set_ticket");
    bound.method<&Client::setControl>("set_control");
    bound.method<&Client::setButton>("set_button");
    bound.method<&Client::setAim>("set_aim");
    bound.method<&Client::setInputData>("set_input_data");
}

Client::Client(const Variant& options, const Create& create) : rules_(options) {
    Options given(options);
    auto own = structOf<pawl_options>(api.default_options);
    own.room = given.text("room");
    own.ticket = given.text("ticket");
    own.player = given.text("player_name");
    own.team = given.get<std::uint32_t>("team");
    own.role = given.get<std::int32_t>("role");
    own.tls = given.get<bool>("tls");
    own.tls_ca_file = given.text("tls_ca_file");
    own.tls_server_name = given.text("tls_server_name");
    own.reconnect_for_micros = given.get<std::int64_t>("reconnect_micros");
    own.no_lane = !given.get<bool>("datagrams");
    own.predict = given.get<bool>("predict");
    own.rollback_ticks = given.get<std::uint32_t>("rollback_ticks");
    own.max_input_delay_ticks = given.get<std::uint32_t>("max_input_delay_ticks");
    own.smoothing_ticks = static_cast<float>(given.get<double>("smoothing_ticks"));
    own.snap_meters = static_cast<float>(given.get<double>("snap_distance") / pixelsPerMeter);
    own.aim_fraction_bits = given.get<std::uint32_t>("aim_fraction_bits");
    own.before_step = rules_.beforeStepCallback();
    own.before_step_context = &rules_;
    own.on_tick = [](void* context, pawl_world* /*world*/, std::uint64_t tick, std::uint64_t hash) {
        auto& verified = static_cast<Client*>(context)->verified_;
        verified.push_back(static_cast<std::int64_t>(tick));
        verified.push_back(static_cast<std::int64_t>(hash));
    };
    own.on_tick_context = this;
    check(create(&own, sizeof own, &handle_));
    confirmed_ = std::make_shared<const Loan>(Loan{api.client_confirmed(handle_)});
    predicted_ = std::make_shared<const Loan>(Loan{api.client_predicted(handle_)});
}

Variant Client::poll() {
    verified_.clear();
    const Variant notices = toGodot(listOf<pawl_notice>(api.client_poll, handle_));
    return Variant::dictionary(
        {{"notices", notices}, {"verified", std::span<const std::int64_t>(verified_)}});
}

Variant Client::refreshPoses() {
    const auto now = listOf<pawl_pose>(api.client_poses, handle_);
    Variant changes = Variant::dictionary(
        {{"appeared", bodiesOnlyIn(now, poses_)}, {"vanished", bodiesOnlyIn(poses_, now)}});
    poses_.assign(now.begin(), now.end());
    return changes;
}

Variant Client::pose(std::int64_t body) {
    const auto wanted = static_cast<std::uint64_t>(body);
    const auto found = std::ranges::lower_bound(poses_, wanted, {}, orderOf);
    if (found == poses_.end() || orderOf(*found) != wanted) return {};
    return toTransform(found->position, found->angle);
}

Variant Client::status() {
    return toGodot(structOf<pawl_status>(api.client_status, handle_));
}

Variant Client::world(bool predicted) {
    return share(std::make_unique<World>(predicted ? predicted_ : confirmed_));
}

Variant Client::submit(const std::string& json) {
    return valueOf<std::uint64_t>(api.client_submit, handle_, json.c_str());
}

Variant Client::newId() {
    return packId(valueOf<pawl_id>(api.client_new_id, handle_));
}

void Client::setTicket(const std::string& ticket) {
    check(api.client_set_ticket(handle_, ticket.c_str()));
}

void Client::setControl(std::uint32_t channel, double value) {
    check(api.client_set_control(handle_, channel, static_cast<float>(value)));
}

void Client::setButton(std::uint32_t button, bool down) {
    check(api.client_set_button(handle_, button, down));
}

void Client::setAim(Vector2 aim) {
    check(api.client_set_aim(handle_, toPoint(aim)));
}

void Client::setInputData(const Bytes& data) {
    check(api.client_set_input_data(handle_, data.data(), data.size()));
}

}  // namespace pawl::godot
