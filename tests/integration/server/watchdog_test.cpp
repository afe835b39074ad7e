// What only a program that embeds the server can bring about: stuck rooms, and other cgroups.
#include <gtest/gtest.h>

#include <filesystem>
#include <future>

#include "net/processors.hpp"
#include "pawl/server/http.hpp"
#include "pawl/server/server.hpp"
#include "sockets.hpp"
#include "support/server_process.hpp"

namespace pawl::test {
namespace {

class Stuck : public server::Rules {
public:
    explicit Stuck(std::shared_future<void> freed) : freed_(std::move(freed)) {}

    std::vector<Command> afterTick(const World& /*world*/, std::span<const Command> /*commands*/,
                                   const TickResult& /*result*/) override {
        freed_.wait();
        return {};
    }

private:
    std::shared_future<void> freed_;
};

class Watchdog : public testing::TestWithParam<wire::Pacing> {};

TEST_P(Watchdog, OneStuckRoomFailsHealthAndStopsThePingsToAgones) {
    std::atomic<int> pings = 0;
    std::atomic<int> passes = 0;
    const server::HttpServer sidecar({"127.0.0.1"}, [&](const server::HttpRequest& request) {
        pings += request.path == "/health" ? 1 : 0;
        passes += request.path == "/v1beta1/counters/rooms" && request.method == "GET" ? 1 : 0;
        return server::HttpResponse{200, "{}"};
    });
    const TemporaryFolder folder;
    server::ServerOptions options{.port = 0, .httpPort = 0, .dataFolder = folder.path()};
    options.mainScene = protocol::Scene();
    options.threads = 2;
    options.stallMillis = 1000;
    options.agonesPort = sidecar.port();
    std::shared_future<void> freed;
    options.makeRules = [&](const std::string& room) {
        return room == "stuck" ? std::make_unique<Stuck>(freed) : nullptr;
    };
    server::Server running(options);
    const auto health = [&] { return http(running.httpPort(), "GET /healthz").status; };
    ASSERT_TRUE(eventually([&] { return pings > 0 && health() == 200; }));

    std::future<void> stepping;
    // Declared last, so that a failed test frees the room before anything waits for it.
    std::promise<void> release;
    freed = release.get_future().share();
    running.createRoom("stuck", protocol::Scene(), server::RoomSettings{.pacing = GetParam()});
    if (GetParam() == wire::Pacing::stepped) {
        stepping = std::async(std::launch::async, [&] { running.step("stuck"); });
    }
    ASSERT_TRUE(eventually([&] { return health() == 503; }));
    const auto waitForPasses = [&] {
        return eventually([&, target = passes + 2] { return passes >= target; });
    };
    ASSERT_TRUE(waitForPasses());
    const int pingsWhenStuck = pings;
    const Tick otherTick = running.room("main").tick;
    ASSERT_TRUE(waitForPasses());
    EXPECT_EQ(pings, pingsWhenStuck);
    EXPECT_TRUE(eventually([&] { return running.room("main").tick > otherTick; }));

    release.set_value();
    EXPECT_TRUE(eventually([&] { return health() == 200 && pings > pingsWhenStuck; }));
}

INSTANTIATE_TEST_SUITE_P(, Watchdog, testing::Values(wire::Pacing::realTime, wire::Pacing::stepped),
                         [](const auto& each) { return std::string(nameOf(each.param)); });

class Cgroups : public testing::Test {
protected:
    void write(const std::string& path, const std::string& content) const {
        std::filesystem::create_directories(std::filesystem::path(root.path(path)).parent_path());
        static_cast<void>(root.write(path, content + "\n"));
    }

    TemporaryFolder root;
};

TEST_F(Cgroups, TheLeastQuotaAboveAV2GroupCounts) {
    EXPECT_EQ(server::cpuQuota(root.path()), std::nullopt);
    write("proc/self/mountinfo", "30 24 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw");
    write("proc/self/cgroup", "0::/pod/box");
    write("sys/fs/cgroup/pod/box/cpu.max", "max 100000");
    EXPECT_EQ(server::cpuQuota(root.path()), std::nullopt);
    write("sys/fs/cgroup/pod/box/cpu.max", "250000 100000");
    EXPECT_EQ(server::cpuQuota(root.path()), 2.5);
    write("sys/fs/cgroup/pod/cpu.max", "25000 50000");
    EXPECT_EQ(server::cpuQuota(root.path()), 0.5);
    EXPECT_EQ(server::usableProcessors(root.path()), 1);

    // In a cgroup namespace, as Docker has it.
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/cpu.max", "100000000000 100000");
    EXPECT_EQ(server::cpuQuota(root.path()), 1e6);
    EXPECT_LE(server::usableProcessors(root.path()), std::thread::hardware_concurrency());
}

TEST_F(Cgroups, AV1ContainerSeesItsOwnGroupAtTheMountPoint) {
    write("proc/self/mountinfo",
          "31 24 0:27 /docker/ab /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
          "32 24 0:28 /docker/ab /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct");
    write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker/ab\n0::/");
    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000");
    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1");
    EXPECT_EQ(server::cpuQuota(root.path()), std::nullopt);
    write("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "150000");
    EXPECT_EQ(server::cpuQuota(root.path()), 1.5);
}

}  // namespace
}  // namespace pawl::test
