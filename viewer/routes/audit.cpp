#include "audit.hpp"

namespace pawl::viewer {

Audit::Audit(replay::Recording journal, Tick last)
    : thread_([this, journal = std::move(journal), last](const std::stop_token& stop) mutable {
          bool failed = false;
          try {
              replay::Playback playback(std::move(journal));
              run(stop, playback, last);
          } catch (const std::exception&) {
              failed = true;
          }
          const std::scoped_lock lock(mutex_);
          unchecked_ |= failed;
          done_ = true;
      }) {}

void Audit::run(const std::stop_token& stop, replay::Playback& playback, Tick last) {
    const World& world = playback.world();
    bool agreed = true;
    for (Tick tick = world.tick(); tick < last && !stop.stop_requested(); ++tick) {
        if (!playback.step()) {
            tick = playback.nextKeyframe(tick).value_or(last) - 1;
            playback.seek(tick + 1);
            agreed = true;
            continue;
        }
        const bool checked = playback.isCheckable();
        const bool agrees = !checked || playback.sealed().hash == world.hash();
        const bool startsToDiffer = agreed && !agrees;
        agreed = playback.anchor() || agrees;

        const std::scoped_lock lock(mutex_);
        if (startsToDiffer) mismatches_.add(world.tick());
        unchecked_ |= !checked;
        tick_ = world.tick();
    }
}

void Audit::write(protocol::JsonWriter& json) const {
    const std::scoped_lock lock(mutex_);
    json.member("done", done_).member("tick", tick_).member("unchecked", unchecked_);
    mismatches_.write(json.key("mismatches"));
}

}  // namespace pawl::viewer
