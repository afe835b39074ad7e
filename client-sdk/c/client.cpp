#include "batch.hpp"
#include "handles.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json.hpp"

using namespace pawl;
using namespace pawl::c;

namespace {

pawl_options defaultOptions() {
    const client::Options options;
    const client::PredictionOptions prediction;
    pawl_options out{};
    out.reconnect_for_micros = options.reconnectForMicros;
    out.connect_timeout_micros = options.connectTimeoutMicros;
    out.max_queued_commands = options.maxQueuedCommands;
    out.max_queued_bytes = options.maxQueuedBytes;
    out.feed = toC(options.feed);
    out.role = PAWL_ROLE_HIGHEST;
    out.rollback_ticks = prediction.rollbackTicks;
    out.min_input_delay_ticks = prediction.minInputDelayTicks;
    out.max_input_delay_ticks = prediction.maxInputDelayTicks;
    out.max_predicted_ticks = prediction.maxTicks;
    out.max_ticks_per_poll = options.maxTicksPerPoll;
    out.keep_poses = toC(options.keepPoses);
    out.finish_input_on_poll = toC(options.finishInputOnPoll);
    out.smoothing_ticks = prediction.smoothingTicks;
    out.snap_meters = prediction.snapMeters;
    out.room_rules = toC(prediction.roomRules);
    return out;
}

Optional<client::PredictionOptions> predictionOf(const pawl_options& given, pawl_client& owner) {
    const bool hasRules = given.before_step != nullptr;
    if (given.predict == 0) {
        if (hasRules) throw Error(ErrorCode::invalid, "before_step runs only if predict is set");
        return {};
    }
    return client::PredictionOptions{
        .rollbackTicks = given.rollback_ticks,
        .minInputDelayTicks = given.min_input_delay_ticks,
        .maxInputDelayTicks = given.max_input_delay_ticks,
        .maxTicks = given.max_predicted_ticks,
        .smoothingTicks = given.smoothing_ticks,
        .snapMeters = given.snap_meters,
        // Leaving takes one more exchange, and the host may have freed its context by then.
        .rules = hasRules ? callbackRules(owner.game, owner.polling, given.before_step,
                                          given.before_step_context)
                          : nullptr,
        .roomRules = given.room_rules != 0};
}

client::Options clientOptionsOf(const pawl_options& given, pawl_world* confirmed) {
    if (given.connect_timeout_micros <= 0 || given.reconnect_for_micros < 0) {
        throw Error(ErrorCode::outOfRange,
                    "connect_timeout_micros must be positive and reconnect_for_micros not "
                    "negative; start from pawl_default_options");
    }
    client::Options options;
    options.feed = enumFromC<wire::Feed>(given.feed, "feed");
    options.room = optionalText(given.room);
    options.ticket = optionalText(given.ticket);
    if (given.role != PAWL_ROLE_HIGHEST) options.role = enumFromC<Role>(given.role, "role");
    options.player = optionalText(given.player);
    options.team = given.team;
    if (const std::string view = optionalText(given.view); !view.empty()) {
        options.view = protocol::readJson(view, "view", options.view);
    }
    options.prediction = predictionOf(given, *confirmed->owner);
    if (given.no_lane != 0) options.lane = wire::LaneKind::none;
    options.aimFractionBits = given.aim_fraction_bits;
    options.batchIdleTicks = given.no_idle_batches == 0;
    options.keepPoses = given.keep_poses != 0;
    options.finishInputOnPoll = given.finish_input_on_poll != 0;
    // "For ever" is naturally INT64_MAX, which must not overflow when the time is added to it.
    constexpr client::Micros century = client::microsPerSecond * 86400 * 365 * 100;
    options.reconnectForMicros = std::min(given.reconnect_for_micros, century);
    options.connectTimeoutMicros = std::min(given.connect_timeout_micros, century);
    options.maxTicksPerPoll = given.max_ticks_per_poll;
    options.maxQueuedCommands = given.max_queued_commands;
    options.maxQueuedBytes = given.max_queued_bytes;
    if (given.on_tick != nullptr) {
        options.onTick = [call = given.on_tick, context = given.on_tick_context, confirmed](
                             const World& world, const TickResult& /*result*/) {
            // Leaving takes one more exchange, and the host may have freed its context by then.
            if (confirmed->owner->polling) call(context, confirmed, world.tick(), world.hash());
        };
    }
    return options;
}

client::NativeOptions nativeOptionsOf(const pawl_options& given) {
    client::NativeOptions native{.journalFile = optionalText(given.journal_file)};
    const client::TlsOptions tls{optionalText(given.tls_ca_file),
                                 optionalText(given.tls_server_name)};
    if (given.tls != 0 || !tls.caFile.empty() || !tls.serverName.empty()) native.tls = tls;
    return native;
}

client::Client& clientOf(pawl_client* handle) {
    // A tick runs many times, and the predictor is in the middle of the queued commands.
    if (required(handle, "the client").game.running != nullptr) {
        throw Error(ErrorCode::misuse, "before_step must act through its game, not its client");
    }
    return *handle->client;
}

client::Client& idleClientOf(pawl_client* handle) {
    client::Client& client = clientOf(handle);
    if (handle->polling) {
        throw Error(ErrorCode::misuse, "on_tick may not poll, wait or destroy its client");
    }
    return client;
}

void submit(pawl_client* handle, Command command, Optional<Tick> tick, uint64_t* number) {
    const client::Submitted submitted =
        clientOf(handle).submit(std::move(command.operations), tick);
    if (number != nullptr) *number = submitted.command;
}

}  // namespace

void pawl::c::createClient(const pawl_options* options, std::size_t size, pawl_client** client,
                           const MakeClient& make) {
    required(client, "the pointer to set") = nullptr;
    const pawl_options given =
        options == nullptr ? defaultOptions() : takeStruct(*options, size, defaultOptions());
    auto handle = std::make_unique<pawl_client>();
    client::Options settings = clientOptionsOf(given, &handle->confirmed);
    handle->feed = settings.feed;
    handle->view = settings.view;
    handle->client = make(std::move(settings), nativeOptionsOf(given));
    *client = handle.release();
}

pawl_code pawl_default_options(pawl_options* options, size_t size) {
    return guarded([&] { giveStruct(defaultOptions(), options, size); });
}

pawl_code pawl_client_create(const char* address, const pawl_options* options, size_t size,
                             pawl_client** client) {
    return guarded([&] {
        createClient(options, size, client,
                     [&](client::Options settings, const client::NativeOptions& native) {
                         return std::make_unique<client::Client>(
                             std::string(requiredText(address, "the address")), std::move(settings),
                             native);
                     });
    });
}

pawl_code pawl_client_destroy(pawl_client* client) {
    return guarded([&] {
        if (client != nullptr) idleClientOf(client);
        delete client;
    });
}

pawl_code pawl_client_close(pawl_client* client) {
    return guarded([&] { clientOf(client).close(); });
}

pawl_code pawl_client_set_ticket(pawl_client* client, const char* ticket) {
    return guarded([&] { clientOf(client).setTicket(optionalText(ticket)); });
}

pawl_code pawl_client_set_view(pawl_client* client, const char* json) {
    return guarded([&] {
        client::Client& own = clientOf(client);
        const wire::View view =
            protocol::readJson(requiredText(json, "json"), "view", client->view);
        own.setView(view);
        client->view = view;
    });
}

pawl_code pawl_client_status(pawl_client* client, pawl_status* status, size_t size) {
    return guarded([&] {
        const client::Status& own = required(client, "the client").client->status();
        pawl_client::Answers& answers = client->answers;
        answers.roomMessage = own.roomMessage;
        answers.rulesError = own.rulesError;
        answers.journalFailure = client->client->journalFailure();
        giveStruct(pawl_status{.phase = toC(own.phase),
                               .player = own.player,
                               .role = toC(own.role),
                               .tick_rate = own.tickRate,
                               .pacing = toC(own.pacing),
                               .room_state = toC(own.roomState),
                               .progress = own.progress,
                               .tick = own.tick,
                               .room_tick = own.roomTick,
                               .durable_tick = own.durableTick,
                               .input_tick = own.inputTick,
                               .input_delay_ticks = own.inputDelayTicks,
                               .round_trip_micros = own.roundTripMicros,
                               .queued_commands = own.queuedCommands,
                               .queued_bytes = own.queuedBytes,
                               .received_bytes = own.receivedBytes,
                               .rollbacks = own.rollbacks,
                               .desyncs = own.desyncs,
                               .room_message = answers.roomMessage.c_str(),
                               .journal_failure = answers.journalFailure.c_str(),
                               .rules_error = answers.rulesError.c_str(),
                               .lane_in_use = toC(own.laneInUse),
                               .reserved = 0},
                   status, size);
    });
}

pawl_code pawl_client_submit(pawl_client* client, const char* json, uint64_t* command) {
    return guarded([&] {
        auto request = protocol::readCommand(requiredText(json, "json"), "command");
        submit(client, std::move(request.command), request.tick, command);
    });
}

pawl_code pawl_client_submit_encoded(pawl_client* client, const uint8_t* bytes, size_t size,
                                     uint64_t tick, uint64_t* command) {
    return guarded([&] {
        submit(client, protocol::decode<Command>({&required(bytes, "bytes"), size}),
               tick == PAWL_NEXT_TICK ? std::nullopt : Optional<Tick>(tick), command);
    });
}

pawl_code pawl_client_submit_batch(pawl_client* client, const pawl_batch* batch, uint64_t tick,
                                   uint64_t* command, const pawl_id** created,
                                   size_t* createdCount) {
    return guarded([&] {
        const CreatedRequest request(created, createdCount);
        client::Client& own = clientOf(client);
        client::Submitted submitted =
            own.submit(required(batch, "the batch").operations,
                       tick == PAWL_NEXT_TICK ? std::nullopt : Optional<Tick>(tick));
        if (command != nullptr) *command = submitted.command;
        client->answers.created = std::move(submitted.ids);
        request.answer(client->answers.created);
    });
}

pawl_code pawl_client_new_id(pawl_client* client, pawl_id* id) {
    return guarded([&] {
        pawl_id& made = required(id, "id");
        made = toC(clientOf(client).newId());
    });
}

pawl_code pawl_client_set_control(pawl_client* client, uint32_t channel, float value) {
    return guarded([&] { clientOf(client).setControl(channel, value); });
}

pawl_code pawl_client_set_button(pawl_client* client, uint32_t button, pawl_bool down) {
    return guarded([&] { clientOf(client).setButton(button, down != 0); });
}

pawl_code pawl_client_set_aim(pawl_client* client, pawl_point aim) {
    return guarded([&] { clientOf(client).setAim(fromC(aim)); });
}

pawl_code pawl_client_set_input_data(pawl_client* client, const uint8_t* bytes, size_t size) {
    return guarded([&] {
        if (size > limits::inputBytes.value) {
            throw Error(ErrorCode::limit, "input data may have at most " +
                                              std::to_string(limits::inputBytes.value) + " bytes");
        }
        if (size > 0) required(bytes, "bytes");
        clientOf(client).setInputData(Bytes(bytes, bytes + size));
    });
}

pawl_code pawl_client_finish_input(pawl_client* client, uint64_t tick) {
    return guarded([&] { clientOf(client).finishInput(tick); });
}

pawl_code pawl_client_poll(pawl_client* client, size_t itemSize, const pawl_notice** notices,
                           size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, notices, count);
        client::Client& own = idleClientOf(client);
        pawl_client::Answers& answers = client->answers;
        client->polling = true;
        try {
            answers.news = own.poll();
        } catch (...) {
            client->polling = false;
            throw;
        }
        client->polling = false;
        request.answer(answers.notices, answers.news,
                       [](const client::Notice& notice) { return toC(notice); });
    });
}

pawl_code pawl_client_wait(pawl_client* client, int64_t timeoutMicros) {
    return guarded([&] { idleClientOf(client).wait(std::max<int64_t>(timeoutMicros, 0)); });
}

pawl_code pawl_client_poses(pawl_client* client, size_t itemSize, const pawl_pose** poses,
                            size_t* count) {
    return guarded([&] {
        const ListRequest request(itemSize, poses, count);
        const std::vector<Pose> own = clientOf(client).poses();
        request.answer(client->answers.poses, own, [](const Pose& pose) {
            return pawl_pose{toC(pose.id), toC(pose.position), pose.angle, toC(pose.awake), 0};
        });
    });
}

pawl_world* pawl_client_confirmed(pawl_client* client) {
    return client == nullptr ? nullptr : &client->confirmed;
}

pawl_world* pawl_client_predicted(pawl_client* client) {
    return client == nullptr ? nullptr : &client->predicted;
}
