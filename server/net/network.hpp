// Threads, timers and sockets. Asio is slow to compile, so only network.cpp sees it.
#pragma once

#include <span>

#include "core/host.hpp"
#include "pawl/server/http.hpp"

namespace pawl::server {

using Task = std::function<void()>;

Time steadyNow();
/// Throws Error if the name does not resolve.
bool isLoopback(const std::string& host);

/// Runs its tasks one at a time, on whichever of the loop's threads is free.
class Strand {
public:
    struct Impl;
    explicit Strand(std::shared_ptr<Impl> impl) : impl_(std::move(impl)) {}

    /// From any thread.
    void post(Task task) const;
    [[nodiscard]] Impl& impl() const { return *impl_; }

private:
    std::shared_ptr<Impl> impl_;
};

/// Use it from its strand.
class Timer {
public:
    explicit Timer(const Strand& strand);

    /// Replaces any earlier task, which may still run if it was already due.
    void set(Time when, Task task);
    void cancel();

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

/// Lets a reader that has to wake anyway, as a room does for its tick, take a socket's bytes then,
/// and not be woken as they come. Use it from the strand of the stream's read.
class Intake {
public:
    Intake() = default;
    Intake(const Intake&) = delete;
    Intake(Intake&&) = delete;
    Intake& operator=(const Intake&) = delete;
    Intake& operator=(Intake&&) = delete;
    virtual ~Intake() = default;

    /// While it is deferred, only `collect`, a few kilobytes or the stream's end completes a read.
    virtual void setDeferred(bool deferred) = 0;
    /// If it is deferred and bytes have come, completes the read under way from within this call.
    virtual void collect() = 0;
};

/// Bytes both ways, over TCP or TLS. One read and one write may be under way, on the same strand.
class Stream {
public:
    /// Gets the number of bytes, or nothing once the stream has ended or failed.
    using Done = std::function<void(Optional<std::size_t>)>;

    Stream() = default;
    Stream(const Stream&) = delete;
    Stream(Stream&&) = delete;
    Stream& operator=(const Stream&) = delete;
    Stream& operator=(Stream&&) = delete;
    virtual ~Stream() = default;

    /// Does the transport's own handshake, if it has one.
    virtual void open(const Strand& strand, Done done) = 0;
    virtual void readSome(std::span<std::uint8_t> into, const Strand& strand, Done done) = 0;
    virtual void writeAll(std::span<const std::uint8_t> bytes, const Strand& strand, Done done) = 0;
    /// Writes what it can at once, which may be nothing. No write may be under way. It leaves a
    /// failure for `writeAll` to report.
    virtual std::size_t writeNow(std::span<const std::uint8_t> /*bytes*/) { return 0; }
    /// Tells the peer that nothing more will come.
    virtual void endWriting() = 0;
    virtual void close() = 0;
    /// Only a plain socket has one. It also serves any stream that is wrapped around this one.
    virtual Intake* intake() { return nullptr; }
};

enum class Port : std::uint8_t { game, http };

enum class LoopKind : std::uint8_t {
    /// For short tasks. It runs one thread for each processor, because more would cost a context
    /// switch for each task. The rest join in only while those are stuck.
    events,
    /// For tasks that wait.
    blocking,
    /// Its threads yield the processor to all others.
    background,
};

class EventLoop {
public:
    EventLoop(unsigned threads, std::function<void(const std::string&)> onError, LoopKind kind);
    EventLoop(const EventLoop&) = delete;
    EventLoop(EventLoop&&) = delete;
    EventLoop& operator=(const EventLoop&) = delete;
    EventLoop& operator=(EventLoop&&) = delete;
    ~EventLoop();

    void post(Task task);
    Strand makeStrand();
    /// Runs this many threads besides those that it was made with. From any thread.
    void setExtraThreads(unsigned count);
    /// What its threads have used so far. From any thread.
    [[nodiscard]] Time processorTime() const;
    /// Returns the port's number. Throws Error. A loop has one listener.
    std::uint16_t listen(const ListenAddress& address, Port port,
                         std::function<void(std::unique_ptr<Stream>)> onAccept);
    /// From any thread. Throws Error, and then keeps the old pair. Open streams keep theirs.
    void reloadCertificate();
    /// Waits for the tasks that are running, and starts no more.
    void stop();

private:
    struct Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace pawl::server
