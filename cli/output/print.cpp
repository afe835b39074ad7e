#include "output/print.hpp"

#include <algorithm>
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

std::string printable(std::string text) {
    const auto isControl = [](unsigned char letter) { return letter < ' ' || letter == 0x7F; };
    std::replace_if(text.begin(), text.end(), isControl, '?');
    return text;
}

}  // namespace pawl::cli
