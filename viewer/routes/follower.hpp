// Keeps a reel up with a journal that is still being written, and tells the terminal what it holds.
#pragma once

#include <chrono>

#include "reel.hpp"

namespace pawl::viewer {

class Follower {
public:
    Follower(std::string path, OpenOptions options);

    [[nodiscard]] Reel& reel() { return reel_; }
    [[nodiscard]] const OpenOptions& options() const { return options_; }
    /// The journal has changed within the last few seconds.
    [[nodiscard]] bool isGrowing() const;
    /// Why the journal could not be read again, if it could not.
    [[nodiscard]] const std::string& failure() const { return failure_; }

    /// Takes in what has changed on the disk. If the path now has another journal, it opens that.
    void catchUp();
    /// The same, unless that would take more than a fifth of the time.
    void catchUpIfRested();

private:
    using Clock = std::chrono::steady_clock;

    void readAgain();
    void announce() const;

    std::string path_;
    OpenOptions options_;
    /// Taken before reading, so that no change is missed.
    std::string stamp_;
    Reel reel_;
    std::string failure_;
    Clock::time_point restsUntil_;
    Clock::time_point growsUntil_;
};

}  // namespace pawl::viewer
