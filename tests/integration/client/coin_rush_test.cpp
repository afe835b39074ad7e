// The tutorial's game, from its Lua file on the stock server and from its C++ on one of its own.
#include <gtest/gtest.h>

#include <filesystem>
#include <nlohmann/json.hpp>

#include "support/server_process.hpp"
#include "text.hpp"

namespace pawl::test {
namespace {

std::string exampleProgram(const std::string& name) {
    return std::filesystem::path(pawlPath()).parent_path() / name;
}

/// Gives the result that both bots were told.
std::string playCoinRush(const std::string& address) {
    const Finished cheat = runPawl({"send", address}, R"({"op": "destroy_body", "body": "coin"})");
    EXPECT_TRUE(has(cheat.out, "a player may only drive")) << cheat.out << cheat.err;

    Process ada({exampleProgram("coin_rush_bot"), "ada", address});
    Process bob({exampleProgram("coin_rush_bot"), "bob", address});
    EXPECT_EQ(ada.wait(), 0) << ada.err();
    EXPECT_EQ(bob.wait(), 0) << bob.err();
    const std::string winner = has(ada.out(), R"("ada"})") ? "ada" : "bob";
    std::string result = R"({"winner":")" + winner + "\"}";
    for (const std::string& told : {ada.out(), bob.out()}) {
        EXPECT_TRUE(has(told, result) && has(told, winner + " 3")) << told;
        EXPECT_TRUE(has(told, " 0 desyncs")) << told;
    }
    return result;
}

/// With no game code. The cheat's buggy went when they left.
void expectReplayToTheLastCoin(const std::string& journal) {
    const Finished replay = runPawl({"replay", journal, "--json"});
    ASSERT_EQ(replay.status, 0) << replay.err;
    const auto end = nlohmann::json::parse(replay.out);
    EXPECT_EQ(end.at("counts").at("joints"), 4);
    EXPECT_FALSE(end.at("bodies").contains("coin"));
}

TEST(CoinRush, RunsFromOneLuaFileOnTheStockServer) {
    const TemporaryFolder folder;
    const std::string rules = sourcePath("examples/rules/coin_rush.lua");
    const ServerProcess server({"--rules", rules, "--data", folder.path("data")});
    const std::string result = playCoinRush(server.address());

    ASSERT_TRUE(eventually([&] {
        return has(runPawl({"room", "result", "main", "--server", server.url()}).out, result);
    }));
    const std::string journal = folder.path("match.journal");
    const Finished fetched = runPawl(
        {"room", "journal", "main", journal, "--closed", "latest", "--server", server.url()});
    ASSERT_EQ(fetched.status, 0) << fetched.err;
    expectReplayToTheLastCoin(journal);
    const Finished again = runPawl({"replay", journal, "--rules", rules});
    EXPECT_EQ(again.status, 0) << again.out;
    EXPECT_FALSE(has(server.err(), "rules: ")) << server.err();
}

TEST(CoinRush, RunsFromCppOnAServerOfItsOwn) {
    const TemporaryFolder folder;
    Process server({exampleProgram("coin_rush_server"), folder.path("match"), "0"});
    ASSERT_TRUE(eventually([&] { return has(server.out(), "\n"); })) << server.err();
    const std::string result = playCoinRush(server.out().substr(0, server.out().find('\n')));
    EXPECT_EQ(server.wait(), 0) << server.err();
    EXPECT_TRUE(has(server.out(), "the match is over: " + result)) << server.out();
    expectReplayToTheLastCoin(
        std::filesystem::directory_iterator(folder.path("match/.closed"))->path());
}

}  // namespace
}  // namespace pawl::test
