// A room's side of the conversation with each client, from the Welcome to the Goodbye.
#pragma once

#include "core/desyncs.hpp"
#include "core/pacer.hpp"

namespace pawl::server {

class Conversations {
public:
    struct Parts {
        const RoomLimits& limits;
        const RunState& run;
        const Timeline& timeline;
        const Pacer& pacer;
        const RoomJournal& journal;
        ClientTable& clients;
        RoomReport& report;
        Roster& roster;
        ReplicaFeed& replicas;
        ViewerFeed& viewers;
        Desyncs& desyncs;
        Match& match;
        const RoomRules& rules;
    };

    explicit Conversations(const Parts& parts) : room_(parts) {}

    // Room describes these four.
    void admit(ConnectionId connection, const wire::Hello& hello, const Identity& identity,
               Time now);
    void receive(ConnectionId connection, protocol::ByteView frame, Time now);
    void drained(ConnectionId connection, Time now);
    void disconnected(ConnectionId connection, Time now, const std::string& malformed);

    /// Sends each client what has been published, and the room's status if that is due.
    void flushAll(Time now);
    /// Makes the next `flushAll` send the status.
    void announceStatus(Time now) { nextHeartbeat_ = now; }
    /// Nothing while there are no clients.
    [[nodiscard]] Optional<Time> nextHeartbeat() const;
    /// As of the last heartbeat.
    [[nodiscard]] RoomBacklog backlog() const;

    /// Sends replicas their last ticks, and dismisses everyone.
    void dismissForClosing(const RunState::Closing& closing);
    /// The same, with viewers' last ticks too, and the result.
    void dismissForFinish();
    void dismissForFailure();
    /// Says goodbye to those who were dismissed, and forgets them.
    void closeDismissed(Time now);

private:
    void welcome(Client& client, const wire::Hello& hello);
    void dismissWithResult(Client& client);
    void handle(Client& client, protocol::ByteView frame, Time now);
    void submitFrom(Client& client, wire::Submit submit, const Outcome& refusal, Time now);
    void answerPing(const Client& client, const wire::Ping& ping, Time now);
    void flush(Client& client, Time now);
    void heartbeat(Time now);
    void measureBacklog();
    void forget(const Client& client, bool forGood, Time now);

    Parts room_;
    Time nextHeartbeat_{};
    RoomBacklog backlog_;
};

}  // namespace pawl::server
