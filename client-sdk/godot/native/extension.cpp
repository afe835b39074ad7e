// The extension's entry point, and the one class that scripts make themselves.
#include "client.hpp"
#include "room.hpp"
#include "units.hpp"

namespace pawl::godot {
namespace {

/// Raise it, and BINDING_VERSION in pawl_library.gd, with any change to what scripts see.
constexpr int bindingVersion = 1;

class Library : public Instance {
public:
    static constexpr const char* className = "PawlNativeLibrary";

    static void bind() {
        const Class<Library> bound([](void* /*class*/, GDExtensionBool /*notify*/) {
            return makeObject(className, std::make_unique<Library>());
        });
        bound.method<&Library::version>("binding_version");
        bound.method<&Library::failure>("last_failure");
        bound.method<&Library::open>("open");
        bound.method<&Library::dial>("dial");
        bound.method<&Library::hostOffline>("host_offline");
        bound.method<&Library::serve>("serve");
        bound.method<&Library::signTicket>("sign_ticket");
    }

private:
    Variant version() { return bindingVersion; }

    Variant failure() {
        Variant last = lastFailure();
        if (api.code_name != nullptr) last.set("name", api.code_name(last["code"].as<pawl_code>()));
        return last;
    }

    Variant open(double scale) {
        openClientLibrary();
        pixelsPerMeter = scale;
        return api.build();
    }

    Variant dial(const std::string& address, const Variant& options) {
        openClientLibrary();
        const Client::Create create = std::bind_front(api.client_create, address.c_str());
        return share(std::make_unique<Client>(options, create));
    }

    Variant hostOffline(const Variant& options) {
        openClientLibrary();
        return share(std::make_unique<Room>(Room::Host::offline, options));
    }

    Variant serve(const Variant& options) {
        return share(std::make_unique<Room>(Room::Host::server, options));
    }

    Variant signTicket(const Variant& options) {
        openServerLibrary();
        Options given(options);
        auto own = structOf<pawl_ticket_options>(api.default_ticket_options);
        own.player = given.text("player");
        own.team = given.get<std::uint32_t>("team");
        own.role = given.get<std::int32_t>("role");
        own.valid_seconds = given.get<std::int64_t>("valid_seconds");
        return valueOf<const char*>(api.sign_ticket, given.text("secret"), &own, sizeof own);
    }
};

void initialize(void* /*context*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    Library::bind();
    World::bind();
    Client::bind();
    Room::bind();
}

void deinitialize(void* /*context*/, GDExtensionInitializationLevel level) {
    if (level != GDEXTENSION_INITIALIZATION_SCENE) return;
    for (const char* name :
         {Room::className, Client::className, World::className, Library::className}) {
        unregisterClass(name);
    }
}

}  // namespace
}  // namespace pawl::godot

#ifdef _WIN32
#define PAWL_GODOT_EXPORT __declspec(dllexport)
#else
#define PAWL_GODOT_EXPORT __attribute__((visibility("default")))
#endif

extern "C" PAWL_GODOT_EXPORT GDExtensionBool
pawlGodotEntry(GDExtensionInterfaceGetProcAddress lookUp, GDExtensionClassLibraryPtr library,
               GDExtensionInitialization* initialization) {
    *initialization = {.minimum_initialization_level = GDEXTENSION_INITIALIZATION_SCENE,
                       .userdata = nullptr,
                       .initialize = pawl::godot::initialize,
                       .deinitialize = pawl::godot::deinitialize};
    return pawl::godot::loadEngine(lookUp, library);
}
