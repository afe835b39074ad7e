#include "core/room_jobs.hpp"

namespace pawl::server {

World WorldCopy::open() const {
    World world;
    world.restore(*saved_);
    return world;
}

void RoomJobs::offload(JobKind kind, Work work, Done done) {
    auto error = std::make_shared<std::string>();
    ++running_;
    host_.offload(
        kind,
        [work = std::move(work), error] {
            try {
                work();
            } catch (const std::exception& thrown) {
                *error = thrown.what();
            }
        },
        [this, done = std::move(done), error](Time now) {
            --running_;
            enter_(now, [&] { done(now, *error); });
        });
}

void RoomJobs::offloadWithCopy(const World& world, std::function<void(const World&)> work,
                               Done done) {
    offload(
        JobKind::compute, [copy = WorldCopy(world), work = std::move(work)] { work(copy.open()); },
        std::move(done));
}

}  // namespace pawl::server
