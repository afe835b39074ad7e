// What carries a Client's bytes and tells it the time: a socket, or a room in the same process.
#pragma once

#include "pawl/client/core.hpp"

namespace pawl::client {

class Transport {
public:
    Transport() = default;
    Transport(const Transport&) = delete;
    Transport(Transport&&) = delete;
    Transport& operator=(const Transport&) = delete;
    Transport& operator=(Transport&&) = delete;
    virtual ~Transport() = default;

    /// Throws Error if the client may not be polled now.
    virtual void beginPoll() {}
    /// What has happened since the last call; its bytes stand until the next. While it is not
    /// `reading`, bytes pile up and the room sees the backlog.
    virtual Input receive(bool reading) = 0;
    [[nodiscard]] virtual Micros now() const = 0;
    /// Does what the output asks of the connection.
    virtual void perform(const Output& out) = 0;
    /// Whether the room has already answered what was performed, so that the poll can go on.
    [[nodiscard]] virtual bool answered() const { return false; }
    virtual void wait(Micros timeoutMicros) = 0;
};

}  // namespace pawl::client
