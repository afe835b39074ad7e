#include "relay.hpp"

#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

#include <stdexcept>
#include <utility>

namespace pawl::test {
namespace {

union Address {
    sockaddr any;
    sockaddr_in v4;
};

Address addressOf(const std::string& host, std::uint16_t port) {
    Address address{.v4 = {}};
    address.v4.sin_family = AF_INET;
    address.v4.sin_port = htons(port);
    ::inet_pton(AF_INET, host.c_str(), &address.v4.sin_addr);
    return address;
}

/// Its descriptor is -1 if the port is taken.
LoopbackSocket boundSocket(int type, std::uint16_t port) {
    LoopbackSocket socket(::socket(AF_INET, type, 0));
    if (socket.descriptor() < 0) return socket;
    const Address address = addressOf("127.0.0.1", port);
    if (::bind(socket.descriptor(), &address.any, sizeof address) != 0) return LoopbackSocket(-1);
    return socket;
}

}  // namespace

LoopbackSocket::LoopbackSocket(int descriptor) : descriptor_(descriptor) {
    const int on = 1;
    if (descriptor >= 0) ::setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}

LoopbackSocket LoopbackSocket::udp(std::uint16_t port) {
    return boundSocket(SOCK_DGRAM, port);
}

LoopbackSocket LoopbackSocket::to(int type, const std::string& host, std::uint16_t port) {
    LoopbackSocket socket = boundSocket(type, 0);
    const Address address = addressOf(host, port);
    if (::connect(socket.descriptor(), &address.any, sizeof address) != 0) {
        throw std::runtime_error("the relay cannot reach its server");
    }
    return socket;
}

LoopbackSocket::LoopbackSocket(LoopbackSocket&& other) noexcept
    : descriptor_(std::exchange(other.descriptor_, -1)) {}

LoopbackSocket& LoopbackSocket::operator=(LoopbackSocket&& other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

LoopbackSocket::~LoopbackSocket() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint16_t LoopbackSocket::port() const {
    Address address{.v4 = {}};
    socklen_t size = sizeof address;
    ::getsockname(descriptor_, &address.any, &size);
    return ntohs(address.v4.sin_port);
}

void LoopbackSocket::send(protocol::ByteView bytes) const {
    ::send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

Optional<Bytes> LoopbackSocket::receive() const {
    Bytes bytes(4096);
    const ssize_t size = ::recv(descriptor_, bytes.data(), bytes.size(), MSG_DONTWAIT);
    if (size < 0) return std::nullopt;
    bytes.resize(static_cast<std::size_t>(size));
    return bytes;
}

Relay::Relay() {
    for (int attempt = 0; attempt < 100 && inlet_.descriptor() < 0; ++attempt) {
        listener_ = boundSocket(SOCK_STREAM | SOCK_NONBLOCK, 0);
        inlet_ = LoopbackSocket::udp(listener_.port());
    }
    ::listen(listener_.descriptor(), 4);
}

void Relay::aimAt(std::string host, std::uint16_t streamPort, std::uint16_t lanePort) {
    host_ = std::move(host);
    streamPort_ = streamPort;
    lanePort_ = lanePort;
    if (lanePort != 0) changeAddress();
}

Relay::Outlet& Relay::changeAddress() {
    return outlets.emplace_back(Outlet{LoopbackSocket::to(SOCK_DGRAM, host_, lanePort_)});
}

void Relay::breakStream() {
    clientStream_ = LoopbackSocket(-1);
    serverStream_ = LoopbackSocket(-1);
}

void Relay::pump() {
    pumpPackets();
    if (!holdsStream) pumpStream();
}

void Relay::pumpStream() {
    if (const int accepted = ::accept(listener_.descriptor(), nullptr, nullptr); accepted >= 0) {
        clientStream_ = LoopbackSocket(accepted);
        serverStream_ = LoopbackSocket::to(SOCK_STREAM, host_, streamPort_);
    }
    const auto copy = [this](const LoopbackSocket& from, const LoopbackSocket& to) {
        while (const Optional<Bytes> bytes = from.receive()) {
            bytes->empty() ? breakStream() : to.send(*bytes);
        }
    };
    copy(clientStream_, serverStream_);
    copy(serverStream_, clientStream_);
}

void Relay::pumpPackets() {
    for (;;) {
        Bytes packet(4096);
        Address from{.v4 = {}};
        socklen_t fromSize = sizeof from;
        const ssize_t size = ::recvfrom(inlet_.descriptor(), packet.data(), packet.size(),
                                        MSG_DONTWAIT, &from.any, &fromSize);
        if (size < 0) break;
        packet.resize(static_cast<std::size_t>(size));
        const std::uint16_t port = ntohs(from.v4.sin_port);
        if (clientPorts.empty() || clientPorts.back() != port) clientPorts.push_back(port);
        largestPacket = std::max(largestPacket, packet.size());
        lastFromClient = packet;
        if (outlets.empty() || !toServer(packet)) continue;
        outlets.back().bytesToServer += packet.size();
        outlets.back().socket.send(packet);
    }
    for (Outlet& outlet : outlets) {
        while (const Optional<Bytes> packet = outlet.socket.receive()) {
            outlet.bytesFromServer += packet->size();
            largestPacket = std::max(largestPacket, packet->size());
            if (&outlet != &outlets.back() || !toClient(*packet)) continue;
            const Address client = addressOf("127.0.0.1", clientPorts.back());
            ::sendto(inlet_.descriptor(), packet->data(), packet->size(), 0, &client.any,
                     sizeof client);
        }
    }
}

}  // namespace pawl::test
