#include "pawl/thread_pool.hpp"

#include "unit/protocol/helpers.hpp"

namespace pawl {
namespace {

TEST(ThreadPool, RunsEachShareOnceWithMoreThreadsThanCores) {
    ThreadPool pool(2 * std::thread::hardware_concurrency() + 1);
    std::vector<unsigned> calls(pool.count());
    const Workers::Task count = [](void* context, unsigned worker) {
        ++static_cast<unsigned*>(context)[worker];
    };
    for (unsigned round = 1; round <= 5000; ++round) {
        pool.run(count, calls.data());
        ASSERT_EQ(calls, std::vector<unsigned>(pool.count(), round));
    }
    const Workers::Task fail = [](void* /*context*/, unsigned worker) {
        if (worker == 1) {
            throw Error(ErrorCode::limit, "share");
        }
    };
    EXPECT_TRUE(protocol::refuses([&] { pool.run(fail, nullptr); }, ErrorCode::limit, "share"));
}

TEST(ThreadPool, SharesRunAtTheSameTime) {
    ThreadPool pool(3);
    std::atomic<unsigned> arrived = 0;
    const Workers::Task meet = [](void* context, unsigned /*worker*/) {
        auto& count = *static_cast<std::atomic<unsigned>*>(context);
        for (++count; count < 3;) {
            std::this_thread::yield();
        }
    };
    pool.run(meet, &arrived);
    EXPECT_EQ(arrived, 3U);
}

}  // namespace
}  // namespace pawl
