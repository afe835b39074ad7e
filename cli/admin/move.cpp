#include "admin/move.hpp"

#include <thread>

#include "admin/json.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::cli {
namespace {

using namespace std::chrono_literals;

bool succeeds(const AdminClient& server, const AdminRequest& request) {
    try {
        static_cast<void>(server.call(request));
        return true;
    } catch (const Error&) {
        return false;
    }
}

class Move {
public:
    Move(const AdminClient& source, const AdminClient& target, const MovePlan& plan)
        : source_(source), target_(target), plan_(plan), path_(roomPath(plan.room)) {}

    [[nodiscard]] MovedRoom run() const {
        const std::string address = clientAddress();
        if (!summaryAt(target_).empty()) {
            throw Error(ErrorCode::taken,
                        plan_.targetUrl + " already has a room " + protocol::quote(plan_.room));
        }
        const Json before = summaryAt(source_);
        const Json copy = copyRoom();
        const auto tick = copy.value("tick", Tick{0});
        handOver(address, tick);
        if (before.value("state", "") != "paused") resume(before.value("clients", 0));
        return {address, tick};
    }

private:
    /// It also shows that the target answers, before the room is held.
    [[nodiscard]] std::string clientAddress() const {
        const int port = parseResponse(target_.call({"GET", "/server"})).value("port", 0);
        if (!plan_.address.empty()) return plan_.address;
        const std::string& url = plan_.targetUrl;
        const std::string rest =
            url.substr(url.find("//") == std::string::npos ? 0 : url.find("//") + 2);
        const std::size_t end =
            rest.starts_with('[') ? rest.find(']') + 1 : rest.find_first_of(":/");
        return rest.substr(0, end) + ":" + std::to_string(port);
    }

    /// Empty if the room is not there.
    [[nodiscard]] Json summaryAt(const AdminClient& server) const {
        for (const Json& room :
             parseResponse(server.call({"GET", "/rooms"})).value("rooms", Json::array())) {
            if (room.value("name", "") == plan_.room) return room;
        }
        return Json::object();
    }

    [[nodiscard]] Json copyRoom() const {
        const std::string exported = source_.call(
            {"POST", path_ + "/export", {{"hold_millis", std::to_string(plan_.holdMillis)}}});
        try {
            return parseResponse(target_.call({"PUT", path_, {{"paused", "true"}}, exported}));
        } catch (const Error& error) {
            // If this fails too, the hold ends by itself.
            succeeds(source_, {"DELETE", path_ + "/export"});
            // With no clear refusal, the copy may have been made.
            if (error.code() == ErrorCode::io) succeeds(target_, {"DELETE", path_});
            throw stayed(error);
        }
    }

    void handOver(const std::string& address, Tick tick) const {
        const AdminRequest redirect{
            "POST", path_ + "/redirect", {{"to", address}, {"tick", std::to_string(tick)}}};
        try {
            static_cast<void>(source_.call(redirect));
        } catch (const Error& error) {
            // The redirect may have gone through, with only its answer lost. The source accepts
            // either a cancellation or a repeat of the redirect, and never both.
            if (succeeds(source_, {"DELETE", path_ + "/export"})) {
                succeeds(target_, {"DELETE", path_});
                throw stayed(error);
            }
            if (succeeds(source_, redirect)) return;
            throw Error(
                ErrorCode::io,
                std::string(error.what()) + "; a paused copy is left at " + plan_.targetUrl +
                    ": close it if the first server still has the room, and else resume it");
        }
    }

    /// Players who are not back by the first tick leave the world, so it waits a moment for them.
    void resume(int clients) const {
        try {
            const auto deadline = std::chrono::steady_clock::now() + 2s;
            while (summaryAt(target_).value("clients", 0) < clients &&
                   std::chrono::steady_clock::now() < deadline) {
                std::this_thread::sleep_for(10ms);
            }
            static_cast<void>(target_.call({"POST", path_ + "/resume"}));
        } catch (const Error& error) {
            throw Error(error.code(), "the room has moved, but is still paused; resume it at " +
                                          plan_.targetUrl + " (" + error.what() + ")");
        }
    }

    static Error stayed(const Error& cause) {
        return {cause.code(), "the room stays where it was: " + std::string(cause.what())};
    }

    const AdminClient& source_;
    const AdminClient& target_;
    const MovePlan& plan_;
    std::string path_;
};

}  // namespace

MovedRoom moveRoom(const AdminClient& source, const AdminClient& target, const MovePlan& plan) {
    return Move(source, target, plan).run();
}

}  // namespace pawl::cli
