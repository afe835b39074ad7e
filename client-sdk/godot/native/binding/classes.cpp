#include "binding/classes.hpp"

#include <pawl/pawl.h>

#include <algorithm>

namespace pawl::godot {
namespace {

// Of a fixed size, since MinGW runs the destructors of thread-local objects unreliably.
thread_local std::int32_t failureCode = PAWL_OK;
thread_local std::array<char, 2048> failureMessage{};

void remember(std::int32_t code, std::string_view message) {
    failureCode = code;
    failureMessage[message.copy(failureMessage.data(), failureMessage.size() - 1)] = '\0';
}

void callMethod(void* method, GDExtensionClassInstancePtr self, const void* const* arguments,
                GDExtensionInt count, GDExtensionVariantPtr result, GDExtensionCallError* error) {
    error->error = GDEXTENSION_CALL_OK;
    try {
        *static_cast<Variant*>(result) = reinterpret_cast<Method>(method)(
            *static_cast<Instance*>(self), {arguments, static_cast<std::size_t>(count)});
        remember(PAWL_OK, "");
    } catch (const Failure& failure) {
        remember(failure.code(), failure.what());
    } catch (const std::out_of_range& failure) {
        remember(PAWL_OUT_OF_RANGE, failure.what());
    } catch (const std::exception& failure) {
        remember(PAWL_INVALID, failure.what());
    }
}

}  // namespace

Variant lastFailure() {
    return Variant::dictionary({{"code", failureCode}, {"message", failureMessage.data()}});
}

GDExtensionObjectPtr makeObject(const char* className, std::unique_ptr<Instance> instance) {
    GDExtensionObjectPtr object = engine.constructObject(Name("RefCounted").pointer());
    engine.setInstance(object, Name(className).pointer(), instance.release());
    return object;
}

void registerClass(const char* className, GDExtensionClassCreateInstance2 create) {
    GDExtensionClassCreationInfo5 info{};
    info.is_abstract = static_cast<GDExtensionBool>(create == nullptr);
    info.is_exposed = 1;
    info.create_instance_func = create;
    info.free_instance_func = [](void* /*class*/, GDExtensionClassInstancePtr instance) {
        delete static_cast<Instance*>(instance);
    };
    engine.registerClass(engine.library, Name(className).pointer(), Name("RefCounted").pointer(),
                         &info);
}

void registerMethod(const char* className, const char* name, Method method) {
    constexpr std::uint32_t nilIsVariant = 1U << 17U;  // Godot's PROPERTY_USAGE_NIL_IS_VARIANT.
    Name methodName(name);
    Name noName("");
    std::uintptr_t emptyString = 0;
    GDExtensionPropertyInfo result{.type = GDEXTENSION_VARIANT_TYPE_NIL,
                                   .name = noName.pointer(),
                                   .class_name = noName.pointer(),
                                   .hint = 0,
                                   .hint_string = &emptyString,
                                   .usage = nilIsVariant};
    GDExtensionClassMethodInfo info{};
    info.name = methodName.pointer();
    info.method_userdata = reinterpret_cast<void*>(method);
    info.call_func = callMethod;
    // Godot always calls such a method with Variants, so it needs no ptrcall_func.
    info.method_flags = GDEXTENSION_METHOD_FLAG_NORMAL | GDEXTENSION_METHOD_FLAG_VARARG;
    info.has_return_value = 1;
    info.return_value_info = &result;
    engine.registerMethod(engine.library, Name(className).pointer(), &info);
}

void unregisterClass(const char* className) {
    engine.unregisterClass(engine.library, Name(className).pointer());
}

}  // namespace pawl::godot
