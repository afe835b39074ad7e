#pragma once

#include <sys/resource.h>

namespace pawl::cli {

/// Lets the process open as many files and sockets as it may ask for.
inline void raiseFileLimit() {
    if (rlimit files{}; ::getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        ::setrlimit(RLIMIT_NOFILE, &files);
    }
}

}  // namespace pawl::cli
