#include "session.hpp"

namespace pawl::client {
namespace {

void require(bool holds, const std::string& complaint) {
    if (!holds) throw Error(ErrorCode::outOfRange, complaint);
}

void check(const wire::View& view) {
    require(view.rateHertz >= 0 && view.rateHertz <= 1000, "a view's rate must be from 0 to 1000");
    PoseEncoder().setView(view.poses);
}

void checkTicket(const std::string& ticket) {
    require(ticket.size() <= 4096, "a ticket may have at most 4096 bytes");
}

Options checked(Options options, bool recordJournal) {
    const std::size_t nameBytes = limits::nameBytes.value;
    require(options.room.size() <= nameBytes && options.player.size() <= nameBytes &&
                options.session.size() <= nameBytes,
            "a room, player or session may have at most " + std::to_string(nameBytes) + " bytes");
    checkTicket(options.ticket);
    require(options.maxTicksPerPoll > 0, "maxTicksPerPoll must be at least 1");
    require(options.feed == wire::Feed::replica || (!options.prediction && !recordJournal),
            "only a replica can predict or record a journal");
    if (const auto& prediction = options.prediction) {
        require(prediction->minInputDelayTicks <= prediction->maxInputDelayTicks,
                "minInputDelayTicks must not be above maxInputDelayTicks");
        require(prediction->maxTicks <= 1000, "prediction may run at most 1000 ticks ahead");
        require(prediction->smoothingTicks >= 0 && prediction->smoothingTicks <= 1000,
                "smoothingTicks must be from 0 to 1000");
        require(prediction->snapMeters >= 0, "snapMeters must not be negative");
    }
    require(options.aimFractionBits <= 20, "aimFractionBits must be from 0 to 20");
    check(options.view);
    return options;
}

}  // namespace

Core::Core(Options options, bool recordJournal)
    : session_(
          std::make_unique<Session>(checked(std::move(options), recordJournal), recordJournal)) {}

Core::~Core() = default;

Output Core::exchange(const Input& input, Micros now) {
    return session_->exchange(input, now);
}

Submitted Core::submit(std::vector<Operation> operations, Optional<Tick> tick) {
    if (session_->leaving_ || session_->phase() == Phase::closed) {
        throw Error(ErrorCode::io, "the client is closed");
    }
    Submitted submitted = session_->outbox_.submit(std::move(operations), tick);
    session_->status_.queuedCommands = session_->outbox_.unanswered();
    return submitted;
}

Id Core::newId() {
    return session_->outbox_.newId();
}

void Core::setControl(std::uint32_t channel, float value) {
    session_->held_.controls.set(channel, value);
}

void Core::setButton(std::uint32_t button, bool down) {
    session_->held_.buttons.set(button, down);
}

void Core::setAim(Point aim) {
    session_->held_.buttons.setAim(aim, session_->options_.aimFractionBits);
}

void Core::setInputData(Bytes data) {
    session_->held_.buttons.setData(std::move(data));
}

void Core::finishInput(Tick tick) {
    session_->inputOpen_ = std::max(session_->inputOpen_, tick + 1);
}

void Core::setView(const wire::View& view) {
    check(view);
    session_->options_.view = view;
    session_->viewChanged_ = true;
}

void Core::setTicket(std::string ticket) {
    checkTicket(ticket);
    session_->options_.ticket = std::move(ticket);
}

void Core::close() {
    session_->leaving_ = true;
}

const Status& Core::status() const {
    return session_->status_;
}

const World* Core::confirmed() const {
    return session_->replica_.confirmed();
}

const World* Core::predicted() const {
    return session_->replica_.predicted();
}

const Scenery& Core::scenery() const {
    return session_->viewer_.scenery();
}

std::vector<Pose> Core::poses() const {
    return session_->isReplica() ? session_->replica_.poses() : session_->viewer_.poses().sample();
}

}  // namespace pawl::client
