#include "output/progress.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "output/print.hpp"

namespace pawl::cli {

using namespace std::chrono_literals;

Progress::Progress(Tick first, Tick last)
    : first_(first),
      last_(last),
      inPlace_(::isatty(STDERR_FILENO) != 0),
      due_(std::chrono::steady_clock::now() + 2s) {}

void Progress::update(Tick tick) {
    const auto now = std::chrono::steady_clock::now();
    if (now < due_ || tick < first_) {
        return;
    }
    due_ = now + (inPlace_ ? 200ms : 5000ms);
    const double done =
        static_cast<double>(tick - first_) / static_cast<double>(std::max<Tick>(last_ - first_, 1));
    const std::string line = "tick " + std::to_string(tick) + " of " + std::to_string(last_) +
                             " (" + std::to_string(static_cast<int>(std::min(done, 1.0) * 100)) +
                             "%)";
    if (inPlace_) {
        // The cursor goes back to the start, so that whatever is printed next covers the line.
        static_cast<void>(std::fprintf(stderr, "%s\033[K\r", line.c_str()));
        shown_ = true;
    } else {
        printNotice(line);
    }
}

Progress::~Progress() {
    if (shown_) {
        static_cast<void>(std::fputs("\033[K", stderr));
    }
}

}  // namespace pawl::cli
