// Standard output is for results, and standard error for everything else.
#pragma once

#include <string>
#include <string_view>

namespace pawl::cli {

/// A line on standard output, which is flushed only if asked. Throws Error if it cannot be written.
void printLine(std::string_view line, bool flush = false);
/// Throws Error if what was printed cannot be written.
void flushOutput();
/// A line on standard error, after "pawl: ".
void printNotice(std::string_view line);

}  // namespace pawl::cli
