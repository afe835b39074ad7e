#include "audit.hpp"

#include "pawl/protocol/snapshot.hpp"

namespace pawl::viewer {

using namespace protocol;

namespace {

constexpr std::size_t maxMismatches = 1000;
constexpr std::size_t maxMismatchesAnnounced = 20;
constexpr std::size_t maxRulesErrors = 100;

}  // namespace

Audit::Audit(std::string path, Runs spans, replay::Warn notify)
    : path_(std::move(path)),
      firstSpans_(std::move(spans)),
      notify_(std::move(notify)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void Audit::resume() {
    const std::scoped_lock lock(mutex_);
    due_ = true;
    wake_.notify_one();
}

void Audit::run(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    for (bool first = true; wake_.wait(lock, stop, [this] { return due_; }); first = false) {
        due_ = false;
        busy_ = true;
        lock.unlock();
        std::string failure;
        try {
            readOn(stop);
        } catch (const std::exception& error) {
            failure = error.what();
        }
        lock.lock();
        failure_ = std::move(failure);
        busy_ = false;
        if (stop.stop_requested()) return;
        if (first) announce();
    }
}

void Audit::readOn(const std::stop_token& stop) {
    replay::Recording recording(path_);
    JournalReader& journal = recording.journal();
    if (keyframe_) journal.seek(keyframe_->first);
    const replay::Warn leaveToSurvey = [](const std::string&) {};
    for (bool resuming = true; !stop.stop_requested(); resuming = false) {
        const Optional<JournalEntry> entry = nextPlayable(journal, leaveToSurvey);
        if (!entry) return;
        if (const auto* keyframe = std::get_if<Keyframe>(&*entry)) {
            if (!resuming || keyframe_ != std::pair(keyframe->tick, keyframe->hash)) {
                check(*keyframe);
            }
        } else if (tickOf(*entry) > lastRead_) {
            check(std::get<TickRecord>(*entry));
        }
    }
}

void Audit::check(const Keyframe& keyframe) {
    const bool checkable = keyframe.revision == simulationRevision;
    const bool follows = checkable && !keyframe.restart && keyframe.tick == world_.tick();
    // Its hash covers sleeping state afresh, so it can differ where the last tick's did not.
    const bool ledElsewhere = follows && agrees_ && world_.hash() != keyframe.hash;
    keyframe_ = {keyframe.tick, keyframe.hash};
    lastRead_ = keyframe.tick;
    rules_.reset();
    agrees_ = false;
    if (!checkable) return;
    world_ = World(decodeSnapshot(keyframe.snapshot));
    if (ledElsewhere) noteMismatch();
    agrees_ = true;
    compare(keyframe.hash);
    try {
        if (!keyframe.rules.text.empty()) rules_.emplace(keyframe);
    } catch (const Error& error) {
        noteRulesError(error.what());
    }
}

void Audit::check(const TickRecord& record) {
    lastRead_ = record.sealed.tick;
    if (!agrees_) return;
    world_.advance(record.sealed.commands);
    compare(record.sealed.hash);
    if (!rules_) return;
    if (const Optional<std::string> failure = rules_->step(record)) noteRulesError(*failure);
}

void Audit::compare(std::uint64_t recorded) {
    agrees_ = world_.hash() == recorded;
    if (!agrees_) return noteMismatch();
    const Tick tick = world_.tick();
    const std::scoped_lock lock(mutex_);
    trimRuns(matched_, 0, tick);
    if (matched_.empty() || matched_.back().last + 1 < tick) matched_.push_back({tick, tick});
    matched_.back().last = tick;
}

void Audit::noteMismatch() {
    const std::scoped_lock lock(mutex_);
    mismatches_.insert(world_.tick());
    if (mismatches_.size() > maxMismatches) mismatches_.erase(mismatches_.begin());
    if (mismatches_.size() <= maxMismatchesAnnounced) {
        notify_("warning: tick " + std::to_string(world_.tick()) +
                ": this build gets another hash than the journal has");
    }
}

void Audit::noteRulesError(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    rulesErrors_[world_.tick()] = message;
    if (rulesErrors_.size() > maxRulesErrors) rulesErrors_.erase(rulesErrors_.begin());
}

void Audit::announce() const {
    if (!failure_.empty()) notify_("warning: the check of hashes stopped early: " + failure_);
    notify_("checked: this build gets the recorded hash at " +
            std::to_string(countCommonTicks(firstSpans_, matched_)) + " of the " +
            std::to_string(countTicks(firstSpans_)) + " ticks");
}

void Audit::write(JsonWriter& json, const Runs& spans) const {
    const std::scoped_lock lock(mutex_);
    const Tick first = spans.front().first;
    json.beginObject().member("done", !due_ && !busy_).member("failure", failure_);
    json.member("matched", countCommonTicks(spans, matched_));
    json.member("mismatches", std::vector(mismatches_.lower_bound(first), mismatches_.end()));
    json.key("rules_errors").beginArray();
    for (auto each = rulesErrors_.lower_bound(first); each != rulesErrors_.end(); ++each) {
        json.beginObject().member("tick", each->first).member("message", each->second).endObject();
    }
    json.endArray().endObject();
}

}  // namespace pawl::viewer
