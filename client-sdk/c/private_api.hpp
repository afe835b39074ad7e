// What pawl_c exports for pawl_server_c alone. These two never change, so that any two builds can
// find out that they differ, and say so.
#pragma once

#include "pawl/pawl.h"

extern "C" {
// NOLINTBEGIN(readability-identifier-naming): only names that start with pawl_ are exported.
/// Equal for two libraries that can use each other's handles.
PAWL_API const char* pawl_private_build_id(void);
/// Sets this thread's pawl_last_error, and returns `code`.
PAWL_API pawl_code pawl_private_fail(pawl_code code, const char* message);
// NOLINTEND(readability-identifier-naming)
}

namespace pawl::c {

/// Of the library that calls it.
const char* buildId();

}  // namespace pawl::c
