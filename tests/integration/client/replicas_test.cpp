// `pawl send`, `pawl watch` and the native client, against real servers.
#include <gtest/gtest.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "pawl/client/client.hpp"
#include "support/server_process.hpp"
#include "text.hpp"

namespace pawl::test {
namespace {

using Json = nlohmann::json;
using Words = std::vector<std::string>;

std::vector<Json> linesOf(const std::string& text) {
    std::vector<Json> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(Json::parse(line));
    return lines;
}

std::vector<Json> eventsOf(const std::vector<Json>& records, const std::string& type) {
    std::vector<Json> found;
    for (const Json& record : records) {
        for (const Json& event : record.at("events")) {
            if (event.at("type") == type) found.push_back(event);
        }
    }
    return found;
}

class Playground : public testing::Test {
protected:
    void serve(const Words& more = {}) {
        Words arguments{"--scene", sourcePath("examples/scenes/playground.json"), "--data",
                        folder.path("data")};
        arguments.insert(arguments.end(), more.begin(), more.end());
        server = std::make_unique<ServerProcess>(arguments);
    }
    /// It runs until the server stops.
    [[nodiscard]] Words watchToTheEnd() const {
        return {pawlPath(), "watch", server->address(), "--ticks", "1000000",
                "--every",  "1",     "--reconnect",     "0",       "--json"};
    }

    TemporaryFolder folder;
    std::unique_ptr<ServerProcess> server;
};

TEST_F(Playground, TwoReplicasSeeTheSameBreakAndTheJournalReplaysToTheirHash) {
    serve();
    Process early(watchToTheEnd());
    ASSERT_TRUE(eventually([&] { return has(early.out(), R"(: "wrecking_ball")"); }))
        << early.err();
    Process late(watchToTheEnd());
    ASSERT_TRUE(eventually([&] { return has(late.out(), "\n"); })) << late.err();

    const Finished sent =
        runPawl({"send", server->address(), "--json"},
                R"({"op": "apply_impulse", "body": "plank7", "impulse": [0, -300]})");
    ASSERT_EQ(sent.status, 0) << sent.out << sent.err;
    ASSERT_TRUE(eventually([&] { return has(late.out(), "joint_break"); }));
    ASSERT_TRUE(
        eventually([&, size = late.out().size()] { return late.out().size() > size + 300'000; }));
    ASSERT_EQ(server->stop(), 0);
    EXPECT_EQ(early.wait(), 3);
    EXPECT_EQ(late.wait(), 3);

    const auto first = linesOf(early.out());
    const auto second = linesOf(late.out());
    ASSERT_GE(first.size(), second.size());
    EXPECT_TRUE(std::equal(second.rbegin(), second.rend(), first.rbegin()));
    const auto joined = first.end() - static_cast<std::ptrdiff_t>(second.size());
    const auto before = std::min<std::ptrdiff_t>(joined - first.begin(), 20);
    EXPECT_FALSE(eventsOf({joined - before, joined + 20}, "contact_begin").empty())
        << "nothing was colliding as the second replica joined";

    const auto breaks = eventsOf(second, "joint_break");
    ASSERT_FALSE(breaks.empty());
    EXPECT_EQ(breaks, eventsOf(first, "joint_break"));
    EXPECT_EQ(breaks[0].at("tick"), Json::parse(sent.out).at("tick").get<Tick>() + 1);
    EXPECT_TRUE(eventsOf(first, "desync").empty());

    const Finished replay = runPawl({"replay", folder.path("data/main"), "--json"});
    ASSERT_EQ(replay.status, 0) << replay.err;
    EXPECT_EQ(linesOf(replay.out).back().at("tick"), second.back().at("tick"));
    EXPECT_EQ(linesOf(replay.out).back().at("hash"), second.back().at("hash"));
}

TEST_F(Playground, ACorruptedReplicaIsTracedToItsTickBodyAndField) {
    serve();
    const Finished watch = runPawl({"watch", server->address(), "--ticks", "30", "--corrupt", "red",
                                    "--journal", folder.path("own.journal"), "--json"});
    EXPECT_EQ(watch.status, 1) << watch.err;
    const auto records = linesOf(watch.out);
    const auto desyncs = eventsOf(records, "desync");
    ASSERT_EQ(desyncs.size(), 1U);
    EXPECT_EQ(desyncs[0].at("entity"), "red");
    EXPECT_EQ(eventsOf(records, "resync").size(), 1U);
    ASSERT_EQ(server->stop(), 0);

    const auto bundle = *std::filesystem::directory_iterator(folder.path("data/main/desyncs"));
    for (const Words& diff :
         {Words{"diff", "--json", bundle.path().string()},
          {"diff", "--json", folder.path("data/main"), folder.path("own.journal")}}) {
        const Finished found = runPawl(diff);
        EXPECT_EQ(found.status, 1) << found.err;
        const Json report = Json::parse(found.out);
        EXPECT_EQ(report.at("tick"), desyncs[0].at("tick"));
        ASSERT_EQ(report.at("differences").size(), 1U) << found.out;
        EXPECT_EQ(report.at("differences")[0].at("entity"), "red");
        EXPECT_EQ(report.at("differences")[0].at("field"), "velocity.x");
    }
}

TEST_F(Playground, WatchPrintsItsRecordsAndRecordsAJournalThatReplays) {
    serve();
    const std::string journal = folder.path("own.journal");
    const Words arguments{"watch", server->address(), "--ticks", "25",    "--every",
                          "10",    "--journal",       journal,   "--json"};
    const Finished watch = runPawl(arguments);
    ASSERT_EQ(watch.status, 0) << watch.err;
    const auto records = linesOf(watch.out);
    ASSERT_GE(records.size(), 3U);
    EXPECT_EQ(records[0].at("tick").get<Tick>() % 10, 0U);
    const Finished replay = runPawl({"replay", journal, "--json"});
    EXPECT_EQ(linesOf(replay.out).back().at("hash"), records.back().at("hash")) << replay.err;

    EXPECT_EQ(runPawl(arguments).status, 2) << "it must not write over a journal";
    EXPECT_EQ(runPawl({"watch", server->address(), "--ticks", "9", "--corrupt", "nobody"}).status,
              2);
    EXPECT_EQ(runPawl({"watch", server->address(), "--ticks", "9", "--room", "attic"}).status, 2);
}

TEST_F(Playground, SendAnswersEveryLineInOrderAndSaysHowItWent) {
    serve();
    const std::string good = R"({"op": "apply_impulse", "body": "red", "impulse": [0, 1]})"
                             "\n";
    const std::string stale = R"({"op": "destroy_body", "body": "nobody"})"
                              "\n";
    const Words send{"send", server->address(), "--json"};

    const Finished mixed = runPawl(send, good + "{oops\n\n" + stale + good);
    EXPECT_EQ(mixed.status, 2);
    std::vector<bool> verdicts;
    for (const Json& reply : linesOf(mixed.out)) verdicts.push_back(reply.at("ok"));
    EXPECT_EQ(verdicts, (std::vector{true, false, false, true})) << mixed.out;
    EXPECT_TRUE(has(mixed.out, "standard input:2")) << mixed.out;
    EXPECT_EQ(runPawl(send, stale).status, 1);
    EXPECT_EQ(runPawl(send, "").status, 0);
    EXPECT_EQ(runPawl({"send", server->address(), folder.path("missing")}).status, 2);

    std::string many;
    for (int i = 0; i < 3000; ++i)
        many += R"({"op": "apply_torque", "body": "red", "torque": 0})"
                "\n";
    const Finished bulk =
        runPawl({"send", server->address(), folder.write("many", many), "--json"});
    EXPECT_EQ(bulk.status, 0) << bulk.err;
    EXPECT_EQ(linesOf(bulk.out).size(), 3000U);

    ASSERT_EQ(server->stop(), 0);
    EXPECT_EQ(runPawl(send, good).status, 3);
}

TEST_F(Playground, TlsChecksTheCertificateAndItsName) {
    const std::string certificate = folder.path("certificate.pem");
    ASSERT_EQ(
        run({"openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1",
             "-nodes", "-days", "2", "-subj", "/CN=test", "-addext", "subjectAltName=DNS:localhost",
             "-keyout", folder.path("key.pem"), "-out", certificate})
            .status,
        0);
    serve({"--tls-cert", certificate, "--tls-key", folder.path("key.pem")});
    const std::string byName = "localhost:" + std::to_string(server->port());
    const auto watch = [](Words arguments) {
        arguments.insert(arguments.begin(), {"watch", "--ticks", "5"});
        return runPawl(arguments);
    };
    EXPECT_EQ(watch({byName, "--tls-ca", certificate}).status, 0);
    EXPECT_EQ(watch({server->address(), "--tls-ca", certificate, "--tls-name", "localhost"}).status,
              0);
    EXPECT_TRUE(has(watch({server->address(), "--tls-ca", certificate}).err, "mismatch"));
    EXPECT_TRUE(
        has(watch({byName, "--tls-ca", certificate, "--tls-name", "other"}).err, "mismatch"));
    EXPECT_TRUE(has(watch({byName, "--tls"}).err, "self-signed"));
    EXPECT_EQ(watch({byName}).status, 3);
}

TEST_F(Playground, AClientPlaysOnAcrossAKilledServerAndEachCommandRunsOnce) {
    serve();
    client::Client client(server->address(), {.prediction = client::PredictionOptions{}});
    std::vector<Outcome> outcomes;
    std::vector<std::uint8_t> messages;
    const auto pollUntil = [&](const std::function<bool()>& done) {
        return eventually([&] {
            for (const client::Notice& notice : client.poll()) {
                if (const auto* reply = std::get_if<client::Reply>(&notice)) {
                    outcomes.push_back(reply->outcome);
                } else if (const auto* posted = std::get_if<client::MessageNotice>(&notice)) {
                    messages.push_back(posted->message.data.at(0));
                }
            }
            return done();
        });
    };
    std::vector<std::uint8_t> sent;
    const auto post = [&] {
        sent.push_back(static_cast<std::uint8_t>(sent.size()));
        client.submit({PostGameMessage{0, {sent.back()}}});
    };
    ASSERT_TRUE(pollUntil([&] {
        if (client.status().phase == client::Phase::live && sent.size() < 100) post();
        return outcomes.size() >= 10;
    }));
    const std::string port = std::to_string(server->port());
    server->signal(SIGKILL);
    server->wait();
    post();
    ASSERT_TRUE(pollUntil([&] { return client.status().phase == client::Phase::connecting; }));
    serve({"--port", port});
    ASSERT_TRUE(pollUntil(
        [&] { return outcomes.size() == sent.size() && messages.back() == sent.back(); }));
    EXPECT_EQ(messages, sent);
    EXPECT_EQ(client.status().desyncs, 0U);
}

}  // namespace
}  // namespace pawl::test
