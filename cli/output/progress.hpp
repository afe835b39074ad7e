// The progress of a long simulation.
#pragma once

#include <chrono>

#include "pawl/types.hpp"

namespace pawl::cli {

/// Tells standard error how far a long job has got: in place on a terminal, else now and then.
class Progress {
public:
    Progress(Tick first, Tick last);
    Progress(const Progress&) = delete;
    Progress(Progress&&) = delete;
    Progress& operator=(const Progress&) = delete;
    Progress& operator=(Progress&&) = delete;
    ~Progress();

    void update(Tick tick);

private:
    Tick first_;
    Tick last_;
    bool inPlace_;
    bool shown_ = false;
    std::chrono::steady_clock::time_point due_;
};

}  // namespace pawl::cli
