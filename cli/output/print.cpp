#include "output/print.hpp"

#include <cerrno>
#include <cstdio>
#include <iostream>
#include <system_error>

#include "pawl/types.hpp"

namespace pawl::cli {
namespace {

[[noreturn]] void failToPrint() {
    throw Error(ErrorCode::io,
                "cannot write to standard output: " + std::generic_category().message(errno));
}

}  // namespace

void printLine(std::string_view line, bool flush) {
    if (std::fwrite(line.data(), 1, line.size(), stdout) != line.size() ||
        std::fputc('\n', stdout) == EOF || (flush && std::fflush(stdout) != 0)) {
        failToPrint();
    }
}

void flushOutput() {
    if (std::fflush(stdout) != 0) {
        failToPrint();
    }
}

void printNotice(std::string_view line) {
    static_cast<void>(std::fflush(stdout));
    std::cerr << "pawl: " + std::string(line) + "\n";
}

}  // namespace pawl::cli
