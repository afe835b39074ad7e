#include "load/clients.hpp"

#include <algorithm>
#include <asio/executor_work_guard.hpp>
#include <asio/io_context.hpp>
#include <asio/ip/tcp.hpp>
#include <asio/post.hpp>
#include <cmath>
#include <deque>
#include <future>
#include <map>
#include <queue>
#include <random>
#include <thread>

#include "load/lane.hpp"
#include "packed/skimmer.hpp"
#include "pawl/protocol/codec.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/packed.hpp"

namespace pawl::cli {
namespace {

using namespace std::chrono_literals;
using asio::ip::tcp;
using Clock = std::chrono::steady_clock;

/// The SDK sends a Ping and a HashReport this often.
constexpr auto upkeepInterval = 250ms;
/// The clients read and send in rounds this far apart. A thread that waited on its sockets would
/// have to be woken by each of the server's writes, at a cost to the server that no network has.
constexpr auto roundInterval = 150us;
/// A client that has fallen further behind than this gives up the commands that it missed.
constexpr auto maxSendLag = 100ms;
constexpr std::size_t maxUnsentBytes = 1 << 20;
constexpr std::size_t readBytes = 256 << 10;

template <std::size_t Tag>
struct Unread {
    static constexpr auto fields() { return fieldList(); }
};

/// A Checkpoint again, since the codec needs the members of a variant to differ in type.
struct CompressedCheckpoint {
    Tick tick = 0;
    std::uint64_t hash = 0;
    static constexpr auto fields() {
        using S = CompressedCheckpoint;
        return fieldList(field(0, "tick", &S::tick), field(1, "hash", &S::hash));
    }
};

template <class Message, std::size_t Tag>
using HeardAs = std::conditional_t<
    std::is_same_v<Message, wire::TickUpdate>, wire::Checkpoint,
    std::conditional_t<std::is_same_v<Message, wire::CompressedTick>, CompressedCheckpoint,
                       std::conditional_t<(Tag < 5) || std::is_same_v<Message, wire::LaneOffer> ||
                                              std::is_same_v<Message, wire::PackedUpdate>,
                                          Message, Unread<Tag>>>>;

/// The members of a ServerMessage. Those up to Status are read, a PackedUpdate is skimmed, and any
/// other tick is read as far as its hash.
template <std::size_t... Tag>
auto heardOf(std::index_sequence<Tag...> /*tags*/)
    -> std::variant<HeardAs<std::variant_alternative_t<Tag, wire::ServerMessage>, Tag>...>;
using Heard =
    decltype(heardOf(std::make_index_sequence<std::variant_size_v<wire::ServerMessage>>()));

struct TickSighting {
    Tick tick = 0;
    Clock::time_point at{};
};

struct Client {
    tcp::socket socket;
    const wire::Hello* hello;
    wire::PackedSkimmer* skimmer;
    protocol::FrameReader frames{wire::maxServerFrameBytes};
    Bytes unsent{};
    bool joined = false;
    bool ended = false;
    bool packsSubmits = false;

    std::uint64_t sequence = 0;
    std::size_t maxWaiting = 0;
    Clock::time_point nextCommand{};
    Clock::time_point nextUpkeep{};
    /// When each command was sent that has no reply, or whose reply has overtaken its tick.
    std::deque<Clock::time_point> sent{};
    /// The tick that each of the latter waits for.
    std::deque<Tick> answered{};
    wire::Checkpoint latest{};
    Optional<TickSighting> firstSighting{};
    TickSighting lastSighting{};
    std::unique_ptr<LoadLane> lane{};

    [[nodiscard]] bool isReplica() const { return hello->feed == wire::Feed::replica; }
    void queue(const wire::ClientMessage& message) {
        const auto* submit = packsSubmits ? std::get_if<wire::Submit>(&message) : nullptr;
        const Bytes frame =
            submit != nullptr ? wire::encodePackedFrame(*submit) : wire::encodeClientFrame(message);
        unsent.insert(unsent.end(), frame.begin(), frame.end());
    }
};

}  // namespace

void DelayHistogram::add(Seconds delay) {
    const auto bucket = static_cast<std::size_t>(std::ceil(delay / resolution));
    ++buckets_[std::min(bucket, buckets_.size() - 1)];
    ++count_;
    longest_ = std::max(longest_, delay);
}

Seconds DelayHistogram::percentile(double share) const {
    std::uint64_t within = 0;
    for (std::size_t bucket = 0; bucket + 1 < buckets_.size(); ++bucket) {
        within += buckets_[bucket];
        if (static_cast<double>(within) >= share * static_cast<double>(count_)) {
            return resolution * static_cast<double>(bucket);
        }
    }
    return longest_;
}

std::string loopbackAddress(const std::string& host) {
    // No name is looked up, so none can stand for another machine.
    asio::error_code error;
    const auto address = asio::ip::make_address(host == "localhost" ? "127.0.0.1" : host, error);
    if (error || !address.is_loopback()) {
        throw Error(ErrorCode::invalid, "load goes only to this machine, and " +
                                            protocol::quote(host) +
                                            " is not localhost or a loopback address");
    }
    return address.to_string();
}

class LoadClients::Swarm {
public:
    explicit Swarm(LoadPlan plan) : plan_(std::move(plan)) {
        for (const wire::Hello& hello : plan_.hellos) {
            clients_.push_back({tcp::socket(context_), &hello, &skimmers_[hello.room]});
            if (hello.lane != wire::LaneKind::none) {
                clients_.back().lane = std::make_unique<LoadLane>();
            }
        }
        connect(0);
        thread_ = std::thread([this] { run(); });
    }
    Swarm(const Swarm&) = delete;
    Swarm(Swarm&&) = delete;
    Swarm& operator=(const Swarm&) = delete;
    Swarm& operator=(Swarm&&) = delete;
    ~Swarm() {
        context_.stop();
        thread_.join();
    }

    /// Calls one of the members below on the clients' thread.
    template <class Member>
    auto ask(Member member) {
        using Answer = std::invoke_result_t<Member, Swarm&>;
        std::packaged_task<Answer()> task([&] { return (this->*member)(); });
        std::future<Answer> answer = task.get_future();
        asio::post(context_, [task = std::move(task)]() mutable { task(); });
        return answer.get();
    }

    [[nodiscard]] bool joined() const {
        if (figures_.dropped > 0) {
            throw Error(ErrorCode::io, "a client could not join: " + figures_.firstFault);
        }
        return std::ranges::all_of(clients_, &Client::joined);
    }
    void startMeasuring() { from_ = Clock::now(); }
    void stopMeasuring() { until_ = Clock::now(); }
    [[nodiscard]] bool allAnswered() const {
        return std::ranges::all_of(
            clients_, [](const Client& client) { return client.ended || client.sent.empty(); });
    }

    [[nodiscard]] ClientFigures figures() const {
        ClientFigures figures = figures_;
        for (const Client& client : clients_) {
            figures.unanswered += client.sent.size();
            if (client.lane && !client.lane->isActive()) ++figures.withoutLane;
            const TickSighting first = client.firstSighting.value_or(client.lastSighting);
            const Seconds time = client.lastSighting.at - first.at;
            const auto ticks = static_cast<double>(client.lastSighting.tick - first.tick);
            const double rate = ticks > 0 && time > 0s ? ticks / time.count() : 0;
            figures.slowestTickRate = std::min(figures.slowestTickRate.value_or(rate), rate);
        }
        return figures;
    }

private:
    using Due = std::pair<Clock::time_point, Client*>;

    [[nodiscard]] bool isMeasured(Clock::time_point time) const {
        return time >= from_ && time < until_;
    }

    // One at a time, so that the server's queue of new connections cannot overflow.
    void connect(std::size_t index) {
        if (index == clients_.size()) return;
        Client& client = clients_[index];
        const tcp::endpoint server(asio::ip::make_address(plan_.address), plan_.port);
        client.socket.async_connect(server, [this, &client, index](asio::error_code error) {
            if (!error) error = client.socket.set_option(tcp::no_delay(true), error);
            if (!error) error = client.socket.non_blocking(true, error);
            if (error) {
                drop(client, "cannot connect to port " + std::to_string(plan_.port) + ": " +
                                 error.message());
                return;
            }
            client.queue(*client.hello);
            flush(client);
            listen(client);
            connect(index + 1);
        });
    }

    void noteFault(const std::string& fault) {
        if (figures_.firstFault.empty()) figures_.firstFault = fault;
    }

    void drop(Client& client, const std::string& why) {
        if (std::exchange(client.ended, true)) return;
        ++figures_.dropped;
        noteFault(why);
        if (client.lane) client.lane->close();
        asio::error_code ignored;
        ignored = client.socket.close(ignored);
    }

    void flush(Client& client) {
        if (client.unsent.empty()) return;
        asio::error_code error;
        const std::size_t taken = client.socket.write_some(asio::buffer(client.unsent), error);
        if (client.lane) client.lane->wrote(std::span(client.unsent).first(taken));
        // After a failure, reading finds the Goodbye or the end.
        client.unsent.erase(client.unsent.begin(),
                            client.unsent.begin() + static_cast<std::ptrdiff_t>(taken));
    }

    // Waits before it reads, so that all the clients can share one buffer.
    void listen(Client& client) {
        client.socket.async_wait(tcp::socket::wait_read, [this, &client](asio::error_code error) {
            const std::size_t got =
                error ? 0 : client.socket.read_some(asio::buffer(incoming_), error);
            if (error && error != asio::error::would_block) {
                drop(client, "the connection ended: " + error.message());
                return;
            }
            const protocol::ByteView bytes = std::span(incoming_).first(got);
            receive(client, client.lane ? client.lane->fromStream(bytes) : bytes);
            if (!client.ended) listen(client);
        });
    }

    void receive(Client& client, protocol::ByteView bytes) {
        const Clock::time_point now = Clock::now();
        figures_.bytesReceived += isMeasured(now) ? bytes.size() : 0;
        client.frames.feed(bytes);
        try {
            while (const auto frame = client.frames.next()) {
                std::visit([&](const auto& message) { hear(client, message, now); },
                           protocol::decode<Heard>(*frame));
            }
        } catch (const Error& error) {
            drop(client, std::string("the server's message does not read: ") + error.what());
        }
        while (!client.answered.empty() &&
               (!client.isReplica() || client.answered.front() <= client.latest.tick)) {
            const Clock::time_point sent = client.sent.front();
            if (isMeasured(sent)) figures_.commandToTick.add(now - sent);
            client.sent.pop_front();
            client.answered.pop_front();
        }
        if (client.lane) client.lane->wrote({});
    }

    void hear(Client& client, const wire::Welcome& welcome, Clock::time_point now) {
        client.joined = !client.isReplica();
        client.sequence = welcome.lastSequence;
        client.maxWaiting = welcome.maxPendingCommands;
        client.packsSubmits = welcome.packedSubmits;
        client.nextCommand = now + commandInterval();
        client.nextUpkeep = now;
        due_.emplace(now, &client);
    }
    void hear(Client& client, const wire::LaneOffer& offer, Clock::time_point /*now*/) {
        if (!client.lane) return;
        client.lane->open(context_, {asio::ip::make_address(plan_.address), plan_.port}, offer,
                          [this, &client](protocol::ByteView bytes) { receive(client, bytes); });
    }
    void hear(Client& client, const wire::Goodbye& goodbye, Clock::time_point /*now*/) {
        drop(client, std::string(nameOf(goodbye.reason)) + ": " + goodbye.message);
    }
    void hear(Client& client, const wire::Replies& batch, Clock::time_point /*now*/) {
        if (client.answered.size() + batch.replies.size() > client.sent.size()) {
            throw Error(ErrorCode::invalid, "it answers a command that was not sent");
        }
        for (const wire::Reply& reply : batch.replies) {
            client.answered.push_back(reply.tick + 1);
            if (reply.outcome.ok()) continue;
            ++figures_.refused;
            noteFault(reply.outcome.message);
        }
    }
    void hear(Client& client, const wire::Checkpoint& update, Clock::time_point now) const {
        client.joined = true;
        client.latest = update;
        sight(client, {update.tick, now});
    }
    void hear(Client& client, CompressedCheckpoint update, Clock::time_point now) const {
        hear(client, wire::Checkpoint{update.tick, update.hash}, now);
    }
    void hear(Client& client, const wire::PackedUpdate& packed, Clock::time_point now) {
        for (const wire::ServerMessage& message : client.skimmer->skim(packed)) {
            if (const auto* update = std::get_if<wire::TickUpdate>(&message)) {
                hear(client, wire::Checkpoint{update->tick, update->hash}, now);
            } else {
                hear(client, std::get<wire::Replies>(message), now);
            }
        }
    }
    void hear(Client& client, const wire::Status& status, Clock::time_point now) const {
        if (!client.isReplica()) sight(client, {status.tick, now});
    }
    template <std::size_t Tag>
    static void hear(Client& /*client*/, Unread<Tag> /*message*/, Clock::time_point /*now*/) {}

    void sight(Client& client, TickSighting sighting) const {
        if (!isMeasured(sighting.at)) return;
        // Of ticks that come together, only the last says where the room is.
        if (!client.firstSighting || client.firstSighting->at == sighting.at) {
            client.firstSighting = sighting;
        }
        client.lastSighting = sighting;
    }

    /// Random, so that commands meet a tick at every point of its period.
    Clock::duration commandInterval() {
        if (plan_.commandsPerSecond <= 0) return 24h;
        const double share = std::uniform_real_distribution(0.5, 1.5)(random_);
        return std::chrono::ceil<Clock::duration>(Seconds(share / plan_.commandsPerSecond));
    }

    void send(Client& client, Clock::time_point now) {
        client.nextCommand = std::max(client.nextCommand, now - maxSendLag);
        for (; client.nextCommand <= now; client.nextCommand += commandInterval()) {
            if (!client.joined || now >= until_ || client.sent.size() >= client.maxWaiting ||
                client.unsent.size() > maxUnsentBytes) {
                continue;
            }
            const auto& operations = plan_.commands[client.sequence % plan_.commands.size()];
            client.queue(wire::Submit{++client.sequence, 0, operations});
            client.sent.push_back(now);
        }
        if (client.nextUpkeep <= now) {
            client.nextUpkeep = now + upkeepInterval;
            client.queue(wire::Ping{});
            if (client.latest.tick != 0) {
                client.queue(wire::HashReport{client.latest.tick, client.latest.hash});
            }
        }
        flush(client);
        due_.emplace(std::min(client.nextCommand, client.nextUpkeep), &client);
    }

    void sendDue() {
        const Clock::time_point started = Clock::now();
        while (!due_.empty() && due_.top().first <= started) {
            Client& client = *due_.top().second;
            due_.pop();
            if (!client.ended) send(client, Clock::now());
        }
    }

    void run() {
        const auto keepGoing = asio::make_work_guard(context_);
        while (!context_.stopped()) {
            const Clock::time_point started = Clock::now();
            context_.poll();
            sendDue();
            std::this_thread::sleep_until(started + (clients_.empty() ? 10ms : roundInterval));
        }
    }

    const LoadPlan plan_;
    asio::io_context context_{1};
    /// By room.
    std::map<std::string, wire::PackedSkimmer> skimmers_;
    std::deque<Client> clients_;
    std::priority_queue<Due, std::vector<Due>, std::greater<>> due_;
    std::minstd_rand random_{std::random_device()()};
    Bytes incoming_ = Bytes(readBytes);
    Clock::time_point from_ = Clock::time_point::max();
    Clock::time_point until_ = Clock::time_point::max();
    ClientFigures figures_;
    std::thread thread_;
};

LoadClients::LoadClients(LoadPlan plan) : swarm_(std::make_unique<Swarm>(std::move(plan))) {}

LoadClients::~LoadClients() = default;

bool LoadClients::joined() const {
    return swarm_->ask(&Swarm::joined);
}

void LoadClients::startMeasuring() {
    swarm_->ask(&Swarm::startMeasuring);
}

void LoadClients::stopMeasuring() {
    swarm_->ask(&Swarm::stopMeasuring);
}

bool LoadClients::allAnswered() const {
    return swarm_->ask(&Swarm::allAnswered);
}

ClientFigures LoadClients::figures() const {
    return swarm_->ask(&Swarm::figures);
}

}  // namespace pawl::cli
