#include "input/recordings.hpp"

#include "output/print.hpp"

namespace pawl::cli {

replay::Recording openRecording(const std::string& path) {
    return replay::Recording(path,
                             [](const std::string& text) { printNotice("warning: " + text); });
}

void requireRange(Tick from, Tick to) {
    if (from > to) {
        throw Error(ErrorCode::invalid,
                    "--from " + std::to_string(from) + " is after --to " + std::to_string(to));
    }
}

}  // namespace pawl::cli
