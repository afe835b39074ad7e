#include "options/execution.hpp"

#include "pawl/thread_pool.hpp"

namespace pawl::cli {

void ExecutionOptions::addTo(Subcommand& command) {
    command.option("--threads", threads_, "Threads for the step; all give the same bits", 1, 64);
    command.option("--simd", simd_, "The instruction set; all give the same bits");
}

Execution ExecutionOptions::start() {
    if (!isSupported(simd_)) {
        throw Error(ErrorCode::invalid, "this processor cannot run --simd " +
                                            std::string(nameOf(simd_)) + "; use --simd auto");
    }
    if (threads_ > 1 && !workers_) {
        workers_ = std::make_unique<ThreadPool>(threads_);
    }
    return {simd_, workers_.get()};
}

}  // namespace pawl::cli
