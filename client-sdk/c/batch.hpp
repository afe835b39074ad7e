// What a pawl_batch is.
#pragma once

#include "boundary.hpp"
#include "pawl/commands.h"

// NOLINTNEXTLINE(readability-identifier-naming): the C header names it.
struct pawl_batch {
    /// Each is valid, and there are no more than one command may have.
    std::vector<pawl::Operation> operations;
};
