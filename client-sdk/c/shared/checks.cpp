#include "boundary.hpp"
#include "private_api.hpp"

namespace pawl::c {
namespace {

/// Every sized struct holds a 64-bit field, and ends with no padding for a new field to hide in.
constexpr std::size_t structAlignment = 8;
constexpr std::size_t maxStructBytes = 4096;

}  // namespace

pawl_code reportException() noexcept {
    try {
        throw;
    } catch (const Error& error) {
        return pawl_private_fail(toC(error.code()), error.what());
    } catch (const std::bad_alloc&) {
        return pawl_private_fail(PAWL_LIMIT, "out of memory");
    } catch (const std::exception& error) {
        return pawl_private_fail(PAWL_IO, error.what());
    } catch (...) {
        return pawl_private_fail(PAWL_MISUSE, "a callback threw an exception");
    }
}

void checkStructSize(std::size_t size) {
    if (size == 0 || size % structAlignment != 0 || size > maxStructBytes) {
        throw Error(ErrorCode::invalid,
                    std::to_string(size) + " is not the size of any version of this struct");
    }
}

}  // namespace pawl::c
