#include "net/lane/udp_socket.hpp"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cstring>
#include <memory>
#include <system_error>

namespace pawl::server {
namespace {

/// All lanes share the socket. The system may grant less.
constexpr int udpBufferBytes = 4 << 20;

union SocketAddress {
    sockaddr any;
    sockaddr_in v4;
    sockaddr_in6 v6;
};

/// One packet, as sendmsg and recvmsg take it.
struct Envelope {
    Envelope(const std::uint8_t* bytes, std::size_t size)
        : data{const_cast<std::uint8_t*>(bytes), size} {
        header.msg_name = &peer;
        header.msg_namelen = sizeof peer;
        header.msg_iov = &data;
        header.msg_iovlen = 1;
        header.msg_control = control.data();
        header.msg_controllen = control.size();
    }

    template <class Info>
    void setControl(int level, int type, const Info& info) {
        cmsghdr first{};
        first.cmsg_level = level;
        first.cmsg_type = type;
        first.cmsg_len = CMSG_LEN(sizeof info);
        std::memcpy(control.data(), &first, sizeof first);
        std::memcpy(control.data() + CMSG_LEN(0), &info, sizeof info);
        header.msg_controllen = CMSG_SPACE(sizeof info);
    }

    template <class Info>
    Info findControl(int level, int type) {
        Info info{};
        for (cmsghdr* each = CMSG_FIRSTHDR(&header); each; each = CMSG_NXTHDR(&header, each)) {
            if (each->cmsg_level != level || each->cmsg_type != type) continue;
            std::memcpy(&info, CMSG_DATA(each), sizeof info);
        }
        return info;
    }

    SocketAddress peer{.v6 = {}};
    iovec data;
    alignas(cmsghdr) std::array<char, 128> control{};
    msghdr header{};
};

IpAddress mappedAddress(in_addr address) {
    IpAddress mapped{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
    std::memcpy(mapped.data() + mappedPrefixBytes, &address, sizeof address);
    return mapped;
}

void setSocketOption(int socket, int level, int option, int value) {
    ::setsockopt(socket, level, option, &value, sizeof value);
}

}  // namespace

void UdpSocket::Descriptor::reset(int number) {
    if (number_ >= 0) ::close(number_);
    number_ = number;
    if (number >= 0) ::fcntl(number, F_SETFD, FD_CLOEXEC);
}

UdpSocket::UdpSocket(const std::string& host, std::uint16_t port) {
    const auto refuse = [&](const std::string& why) {
        return Error(ErrorCode::io,
                     "cannot listen for UDP on " + host + ":" + std::to_string(port) + ": " + why);
    };
    addrinfo hints{};
    hints.ai_socktype = SOCK_DGRAM;
    hints.ai_flags = AI_NUMERICSERV;
    addrinfo* first = nullptr;
    const int failure = ::getaddrinfo(host.c_str(), std::to_string(port).c_str(), &hints, &first);
    if (failure != 0) throw refuse(::gai_strerror(failure));
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> found(first, ::freeaddrinfo);

    const int socket = ::socket(found->ai_family, SOCK_DGRAM, 0);
    if (socket < 0) throw refuse(std::generic_category().message(errno));
    socket_.reset(socket);
    ipv6_ = found->ai_family == AF_INET6;
    if (ipv6_) {
        setSocketOption(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        setSocketOption(socket, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
    } else {
        setSocketOption(socket, IPPROTO_IP, IP_PKTINFO, 1);
    }
    setSocketOption(socket, SOL_SOCKET, SO_RCVBUF, udpBufferBytes);
    setSocketOption(socket, SOL_SOCKET, SO_SNDBUF, udpBufferBytes);

    SocketAddress bound{.v6 = {}};
    socklen_t size = sizeof bound;
    std::array<int, 2> pipe{};
    if (::bind(socket, found->ai_addr, found->ai_addrlen) != 0 ||
        ::getsockname(socket, &bound.any, &size) != 0 || ::pipe(pipe.data()) != 0) {
        throw refuse(std::generic_category().message(errno));
    }
    interruptReader_.reset(pipe[0]);
    interruptWriter_.reset(pipe[1]);
    port_ = ntohs(ipv6_ ? bound.v6.sin6_port : bound.v4.sin_port);
}

Optional<UdpSocket::Packet> UdpSocket::receive() {
    while (!interrupted_) {
        if (Optional<Packet> packet = receiveNow()) return packet;
        std::array<pollfd, 2> awaited{
            {{socket_.get(), POLLIN, 0}, {interruptReader_.get(), POLLIN, 0}}};
        ::poll(awaited.data(), awaited.size(), -1);
    }
    return std::nullopt;
}

Optional<UdpSocket::Packet> UdpSocket::receiveNow() {
    Envelope envelope(incoming_.data(), incoming_.size());
    const ssize_t size = ::recvmsg(socket_.get(), &envelope.header, MSG_DONTWAIT);
    if (size < 0) return std::nullopt;
    Packet packet;
    if ((envelope.header.msg_flags & MSG_TRUNC) == 0) {
        packet.bytes = std::span(incoming_).first(static_cast<std::size_t>(size));
    }
    Route& route = packet.route;
    if (ipv6_) {
        const auto info = envelope.findControl<in6_pktinfo>(IPPROTO_IPV6, IPV6_PKTINFO);
        std::memcpy(route.local.data(), &info.ipi6_addr, route.local.size());
        std::memcpy(route.peer.data(), &envelope.peer.v6.sin6_addr, route.peer.size());
        route.peerPort = ntohs(envelope.peer.v6.sin6_port);
        route.scope = envelope.peer.v6.sin6_scope_id;
    } else {
        route.local =
            mappedAddress(envelope.findControl<in_pktinfo>(IPPROTO_IP, IP_PKTINFO).ipi_addr);
        route.peer = mappedAddress(envelope.peer.v4.sin_addr);
        route.peerPort = ntohs(envelope.peer.v4.sin_port);
    }
    return packet;
}

bool UdpSocket::send(const Route& to, protocol::ByteView packet) const {
    Envelope envelope(packet.data(), packet.size());
    if (ipv6_) {
        sockaddr_in6& peer = envelope.peer.v6;
        peer.sin6_family = AF_INET6;
        peer.sin6_port = htons(to.peerPort);
        peer.sin6_scope_id = to.scope;
        std::memcpy(&peer.sin6_addr, to.peer.data(), to.peer.size());
        in6_pktinfo source{};
        std::memcpy(&source.ipi6_addr, to.local.data(), to.local.size());
        envelope.setControl(IPPROTO_IPV6, IPV6_PKTINFO, source);
    } else {
        sockaddr_in peer{};
        peer.sin_family = AF_INET;
        peer.sin_port = htons(to.peerPort);
        std::memcpy(&peer.sin_addr, to.peer.data() + mappedPrefixBytes, sizeof(in_addr));
        envelope.peer.v4 = peer;
        envelope.header.msg_namelen = sizeof peer;
        in_pktinfo source{};
        std::memcpy(&source.ipi_spec_dst, to.local.data() + mappedPrefixBytes, sizeof(in_addr));
        envelope.setControl(IPPROTO_IP, IP_PKTINFO, source);
    }
    return ::sendmsg(socket_.get(), &envelope.header, MSG_DONTWAIT) >= 0;
}

void UdpSocket::interrupt() {
    interrupted_ = true;
    interruptWriter_.reset(-1);
}

}  // namespace pawl::server
