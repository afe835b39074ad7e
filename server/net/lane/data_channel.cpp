#include "net/lane/data_channel.hpp"

#include <arpa/inet.h>
#include <usrsctp.h>

#include <deque>
#include <mutex>
#include <system_error>
#include <utility>

namespace pawl::server {
namespace {

constexpr std::uint16_t sctpPort = 5000;
constexpr std::uint32_t binaryPayloadProtocol = 53;
constexpr std::size_t maxWaitingSctpPackets = 64;
constexpr int sctpReceiveBytes = 128 << 10;

template <class Value>
bool setSctpOption(struct socket* socket, int level, int name, const Value& value) {
    return usrsctp_setsockopt(socket, level, name, &value, sizeof value) == 0;
}

bool configureSctp(struct socket* socket) {
    // Each loss halves SCTP's congestion window, and messages would queue behind it. The lane backs
    // off by itself. The window never falls below one MTU, so SCTP is told of an MTU that is larger
    // than its send buffer. Nothing then waits to be bundled, and a packet holds one message.
    sctp_paddrparams path{};
    path.spp_flags = SPP_PMTUD_DISABLE | SPP_HB_DISABLE;
    path.spp_pathmtu = DataChannel::windowBytes + (8 << 10);
    // An outage must not end the association, nor leave it slow to notice that the path is back.
    path.spp_pathmaxrxt = UINT16_MAX;
    sctp_assocparams association{};
    association.sasoc_asocmaxrxt = UINT16_MAX;
    const sctp_rtoinfo timeouts{
        .srto_assoc_id = SCTP_FUTURE_ASSOC, .srto_initial = 500, .srto_max = 1000, .srto_min = 400};
    const sctp_initmsg start{.sinit_num_ostreams = 1,
                             .sinit_max_instreams = 1,
                             .sinit_max_attempts = 30,
                             .sinit_max_init_timeo = 1000};
    const sctp_assoc_value unlimited{SCTP_FUTURE_ASSOC, 0};
    return usrsctp_set_non_blocking(socket, 1) == 0 &&
           setSctpOption(socket, SOL_SOCKET, SO_LINGER, linger{1, 0}) &&
           setSctpOption(socket, SOL_SOCKET, SO_SNDBUF, int{DataChannel::windowBytes}) &&
           setSctpOption(socket, SOL_SOCKET, SO_RCVBUF, sctpReceiveBytes) &&
           setSctpOption(socket, IPPROTO_SCTP, SCTP_NODELAY, 1) &&
           setSctpOption(socket, IPPROTO_SCTP, SCTP_MAX_BURST, unlimited) &&
           setSctpOption(socket, IPPROTO_SCTP, SCTP_PEER_ADDR_PARAMS, path) &&
           setSctpOption(socket, IPPROTO_SCTP, SCTP_ASSOCINFO, association) &&
           setSctpOption(socket, IPPROTO_SCTP, SCTP_RTOINFO, timeouts) &&
           setSctpOption(socket, IPPROTO_SCTP, SCTP_INITMSG, start);
}

}  // namespace

/// What usrsctp takes for an address. Packets wait here, since any thread may run the timers.
struct DataChannel::Outlet {
    std::size_t packetBytes = 0;
    std::vector<Bytes> packets;
};

/// usrsctp has one state for the whole process. Hold `mutex` for any use of it, or of an Outlet.
class DataChannel::Stack {
public:
    /// Never destroyed, since usrsctp keeps pointers into it.
    static Stack& instance() {
        static auto* const stack = new Stack;
        return *stack;
    }

    /// Outlets are used again, because withdrawing an address would wake usrsctp's one thread.
    Outlet* lend(std::size_t packetBytes) {
        if (spare_.empty()) {
            spare_.push_back(&outlets_.emplace_back());
            usrsctp_register_address(spare_.back());
        }
        Outlet* outlet = spare_.front();
        spare_.pop_front();
        outlet->packetBytes = packetBytes;
        return outlet;
    }

    void takeBack(Outlet* outlet) {
        *outlet = {};
        spare_.push_back(outlet);
    }

    void runTimers(std::chrono::nanoseconds now) {
        using std::chrono::milliseconds;
        const auto elapsed = std::chrono::floor<milliseconds>(now - timersRan_);
        if (elapsed < milliseconds(10)) return;
        timersRan_ += elapsed;
        usrsctp_handle_timers(
            static_cast<std::uint32_t>(std::min(elapsed, milliseconds(1000)).count()));
    }

    std::mutex mutex;

private:
    Stack() {
        usrsctp_init_nothreads(0, &Stack::output, nullptr);
        // A data channel needs none of these extensions.
        usrsctp_sysctl_set_sctp_ecn_enable(0);
        usrsctp_sysctl_set_sctp_auto_asconf(0);
        usrsctp_sysctl_set_sctp_asconf_enable(0);
        usrsctp_sysctl_set_sctp_auth_enable(0);
        usrsctp_sysctl_set_sctp_reconfig_enable(0);
    }

    static int output(void* address, void* data, std::size_t size, std::uint8_t /*tos*/,
                      std::uint8_t /*dontFragment*/) {
        Outlet& outlet = *static_cast<Outlet*>(address);
        if (size <= outlet.packetBytes && outlet.packets.size() < maxWaitingSctpPackets) {
            const auto* bytes = static_cast<const std::uint8_t*>(data);
            outlet.packets.emplace_back(bytes, bytes + size);
        }
        return 0;
    }

    /// As many as there have been channels at once.
    std::deque<Outlet> outlets_;
    std::deque<Outlet*> spare_;
    std::chrono::nanoseconds timersRan_{};
};

DataChannel::DataChannel(std::size_t packetBytes) {
    const std::scoped_lock lock(Stack::instance().mutex);
    outlet_ = Stack::instance().lend(packetBytes);
    if (connect()) return;
    const std::string cause = std::generic_category().message(errno);
    release();
    throw Error(ErrorCode::io, "cannot open a data channel: " + cause);
}

DataChannel::~DataChannel() {
    const std::scoped_lock lock(Stack::instance().mutex);
    release();
}

bool DataChannel::connect() {
    socket_ = usrsctp_socket(AF_CONN, SOCK_STREAM, IPPROTO_SCTP, nullptr, nullptr, 0, nullptr);
    sockaddr_conn both{};
    both.sconn_family = AF_CONN;
    both.sconn_port = htons(sctpPort);
    both.sconn_addr = outlet_;
    auto* address = reinterpret_cast<sockaddr*>(&both);
    return socket_ != nullptr && configureSctp(socket_) &&
           usrsctp_bind(socket_, address, sizeof both) == 0 &&
           (usrsctp_connect(socket_, address, sizeof both) == 0 || errno == EINPROGRESS);
}

void DataChannel::release() {
    if (socket_ != nullptr) usrsctp_close(socket_);
    Stack::instance().takeBack(outlet_);
}

std::vector<Bytes> DataChannel::receive(protocol::ByteView packet) {
    const std::scoped_lock lock(Stack::instance().mutex);
    usrsctp_conninput(outlet_, packet.data(), packet.size(), 0);
    std::vector<Bytes> messages;
    // The receive buffer bounds this loop.
    while ((usrsctp_get_events(socket_) & SCTP_EVENT_READ) != 0) {
        Bytes message(outlet_->packetBytes);
        sctp_rcvinfo info{};
        socklen_t infoBytes = sizeof info;
        unsigned infoType = 0;
        int flags = 0;
        const ssize_t size = usrsctp_recvv(socket_, message.data(), message.size(), nullptr,
                                           nullptr, &info, &infoBytes, &infoType, &flags);
        if (size <= 0) break;
        const bool ends = (flags & MSG_EOR) != 0;
        if (std::exchange(discarding_, !ends) || !ends) continue;
        message.resize(static_cast<std::size_t>(size));
        messages.push_back(std::move(message));
    }
    return messages;
}

bool DataChannel::send(protocol::ByteView message) {
    sctp_sendv_spa how{};
    how.sendv_flags = SCTP_SEND_SNDINFO_VALID | SCTP_SEND_PRINFO_VALID;
    how.sendv_sndinfo.snd_flags = SCTP_UNORDERED;
    how.sendv_sndinfo.snd_ppid = htonl(binaryPayloadProtocol);
    how.sendv_prinfo = {SCTP_PR_SCTP_RTX, 0};
    const std::scoped_lock lock(Stack::instance().mutex);
    // A chunk is padded to a multiple of four bytes.
    return (message.size() + 3) / 4 * 4 + overheadBytes <= outlet_->packetBytes &&
           usrsctp_sendv(socket_, message.data(), message.size(), nullptr, 0, &how, sizeof how,
                         SCTP_SENDV_SPA, 0) > 0;
}

std::vector<Bytes> DataChannel::takePackets(std::chrono::nanoseconds now) {
    const std::scoped_lock lock(Stack::instance().mutex);
    Stack::instance().runTimers(now);
    return std::exchange(outlet_->packets, {});
}

}  // namespace pawl::server
