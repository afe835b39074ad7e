#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "host/log.hpp"

namespace pawl::server {

/// Runs a chore again and again on a thread of its own, so that it may block, and so that stuck
/// rooms cannot hold it up. Declare it after all that the chore uses.
class Periodic {
public:
    Periodic(std::chrono::milliseconds pause, const Log& log, std::function<void()> chore)
        : thread_([this, pause, &log, chore = std::move(chore)] {
              do {
                  try {
                      chore();
                  } catch (const std::exception& error) {
                      log.write(LogLevel::error, error.what());
                  }
              } while (rest(pause));
          }) {}
    Periodic(const Periodic&) = delete;
    Periodic(Periodic&&) = delete;
    Periodic& operator=(const Periodic&) = delete;
    Periodic& operator=(Periodic&&) = delete;
    ~Periodic() { stop(); }

    /// Waits for the chore, if it is running.
    void stop() {
        {
            const std::scoped_lock lock(mutex_);
            stopped_ = true;
        }
        wake_.notify_all();
        if (thread_.joinable()) thread_.join();
    }

private:
    bool rest(std::chrono::milliseconds pause) {
        std::unique_lock lock(mutex_);
        return !wake_.wait_for(lock, pause, [this] { return stopped_; });
    }

    std::mutex mutex_;
    std::condition_variable wake_;
    bool stopped_ = false;
    std::thread thread_;
};

}  // namespace pawl::server
