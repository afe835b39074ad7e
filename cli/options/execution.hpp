// The flags --threads and --simd.
#pragma once

#include <memory>

#include "options/command.hpp"
#include "pawl/world.hpp"

namespace pawl::cli {

class ExecutionOptions {
public:
    void addTo(Subcommand& command);
    /// Starts the threads, which live as long as this does. Throws Error if the CPU lacks the SIMD.
    Execution start();

private:
    unsigned threads_ = 1;
    Simd simd_ = Simd::automatic;
    std::unique_ptr<Workers> workers_;
};

}  // namespace pawl::cli
