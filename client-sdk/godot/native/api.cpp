#include "api.hpp"

#include "shared_library.hpp"

namespace pawl::godot {

Api api{};

namespace {

constexpr const char* cure = " Unzip the whole add-on again, from one release.";

SharedLibrary open(const char* stem, const char* hint = "") {
    try {
        return SharedLibrary(stem);
    } catch (const std::runtime_error& error) {
        throw Failure(PAWL_IO, error.what() + std::string(cure) + hint);
    }
}

template <class Function>
void lookUp(const SharedLibrary& library, Function& function, const char* name) {
    function = reinterpret_cast<Function>(library.function(name));
    if (function == nullptr) {
        throw Failure(PAWL_WRONG_VERSION,
                      library.file() + " is of another version: it has no " + name + "." + cure);
    }
}

void checkVersion(const SharedLibrary& library) {
    decltype(&pawl_api_version) version = nullptr;
    lookUp(library, version, "pawl_api_version");
    if (version() < PAWL_API_VERSION) {
        throw Failure(PAWL_WRONG_VERSION, library.file() + " has version " +
                                              std::to_string(version()) +
                                              " of Pawl's C API, and this add-on needs " +
                                              std::to_string(PAWL_API_VERSION) + "." + cure);
    }
}

}  // namespace

// Into a copy, so that a library which lacks a function leaves none of them set.
#define PAWL_LOOK_UP(name) lookUp(library, found.name, "pawl_" #name);

void openClientLibrary() {
    if (api.client_create != nullptr) return;
    const SharedLibrary library = open("pawl_c");
    checkVersion(library);
    Api found{};
    PAWL_CLIENT_FUNCTIONS(PAWL_LOOK_UP)
    api = found;
}

void openServerLibrary() {
    if (api.server_create != nullptr) return;
    openClientLibrary();
    const SharedLibrary library =
        open("pawl_server_c",
             " It also needs the packages of docs/install.md, and an export has it only if its "
             "preset has the custom feature pawl_server.");
    Api found = api;
    PAWL_SERVER_FUNCTIONS(PAWL_LOOK_UP)
    api = found;
}

void check(pawl_code code) {
    if (code != PAWL_OK) throw Failure(code, api.last_error());
}

}  // namespace pawl::godot
