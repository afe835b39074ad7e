// pawl.wasm has no clock, and Lua reads one to seed its hashes, its sort and its own math.random.
#pragma once

#include <time.h>

#define time(result) 0
#define clock() 0
