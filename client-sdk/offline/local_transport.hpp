// A client's end of its pipes to a room in the same process.
#pragma once

#include "local_host.hpp"

namespace pawl::offline {

class LocalTransport final : public client::Transport {
public:
    explicit LocalTransport(std::shared_ptr<LocalHost> host) : host_(std::move(host)) {}

    void beginPoll() override { host_->catchUp(); }
    client::Input receive(bool reading) override;
    [[nodiscard]] client::Micros now() const override;
    void perform(const client::Output& out) override;
    [[nodiscard]] bool answered() const override;
    void wait(client::Micros timeoutMicros) override;

private:
    std::shared_ptr<LocalHost> host_;
    /// Null between connections.
    std::shared_ptr<Pipe> pipe_;
    bool justOpened_ = false;
    Bytes received_;
};

}  // namespace pawl::offline
