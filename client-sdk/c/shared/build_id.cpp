#include "private_api.hpp"

const char* pawl::c::buildId() {
    return
#include "build_id.inc"
        ;
}
