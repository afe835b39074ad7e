#include "simnet/cluster.hpp"

namespace pawl::simnet {

void Peer::step(Server& server, Micros now) {
    if (frozen || now < nextFrame_) return;
    nextFrame_ = std::max(nextFrame_ + frameMicros, now);
    if (onFrame) onFrame();

    client::Input input;
    Bytes received;
    std::vector<Bytes> datagrams;
    if (connectsAt_ && *connectsAt_ <= now && !route.partitioned) {
        connectsAt_.reset();
        connection_ = server.accept(route);
        input.opened = connection_ != nullptr;
        if (connection_) serverRun_ = connection_->serverRun;
        if (!connection_) input.closed = "connection refused";
    } else if (connection_ && !route.partitioned && !busy_) {
        received = connection_->down.read(now);
        input.received = received;
        datagrams = connection_->datagramsDown.receive(now);
        input.datagrams = datagrams;
        if (connection_->down.ended(now)) input.closed = "connection closed";
    }
    input.laneUp = laneOffered_;
    client::Output out =
        core.exchange(input, clockOrigin_ + now + now * driftPerMillion / 1'000'000);
    perform(out, now);
    for (client::Notice& notice : out.notices) {
        onNotice ? onNotice(notice) : notices.push_back(std::move(notice));
    }
}

void Peer::perform(const client::Output& out, Micros now) {
    if (connection_ && !connection_->broken) {
        connection_->up.write(out.send, route, random_, now);
        if (out.close) connection_->up.end(now + route.delay);
    }
    // A broken stream leaves the lane's path as it was.
    for (const Bytes& datagram : out.datagrams) {
        connection_->datagramsUp.send(datagram, route, random_, now);
    }
    laneOffered_ = !out.close && (laneOffered_ || out.laneOffer);
    if (out.close) {
        connection_.reset();
        connectsAt_.reset();
    }
    if (out.open) connectsAt_ = now + 2 * route.delay;
    busy_ = out.busy;
    sentBytes += out.send.size();
    journal.insert(journal.end(), out.journal.begin(), out.journal.end());
}

void Peer::breakConnection(bool tellClient, bool tellServer, Micros now) {
    if (!connection_) return;
    connection_->broken = true;
    connection_->up.drop();
    connection_->down.drop();
    if (tellClient) connection_->down.end(now);
    if (tellServer) connection_->up.end(now);
}

Cluster::Cluster(ServerSetup setup, std::uint64_t seed)
    : random(seed), server(std::move(setup), random.next(), now) {
    server.start();
}

Peer& Cluster::add(client::Options options, Route route, bool recordJournal) {
    options.session = std::to_string(random.next());
    return peers.emplace_back(std::move(options), route, recordJournal, random.next());
}

void Cluster::step() {
    now += stepMicros;
    server.step();
    for (Peer& peer : peers) peer.step(server, now);
}

void Cluster::runFor(Micros duration) {
    for (const Micros end = now + duration; now < end;) step();
}

bool Cluster::runUntil(const std::function<bool()>& done, Micros limit) {
    for (const Micros end = now + limit; !done(); step()) {
        if (now >= end) return false;
    }
    return true;
}

bool Cluster::runTicks(Tick ticks) {
    const Tick goal = server.room().world().tick() + ticks;
    return runUntil([&] { return server.room().world().tick() >= goal; },
                    static_cast<Micros>(ticks + 10) * seconds);
}

}  // namespace pawl::simnet
