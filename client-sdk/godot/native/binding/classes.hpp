// Shows C++ classes to scripts, as kinds of RefCounted.
//
// A bound method that throws gives null to its caller, who then asks for `lastFailure`. One that
// returns nothing gives true.
#pragma once

#include <memory>
#include <type_traits>

#include "binding/variant.hpp"

namespace pawl::godot {

/// An error with one of the C API's codes.
class Failure : public std::runtime_error {
public:
    Failure(std::int32_t code, const std::string& message)
        : std::runtime_error(message), code_(code) {}

    [[nodiscard]] std::int32_t code() const { return code_; }

private:
    std::int32_t code_;
};

/// The `code` and `message` of this thread's last bound call. The code is 0 if it did not throw.
Variant lastFailure();

/// What every bound class derives from. Each also has a `static constexpr const char* className`.
class Instance {
public:
    Instance() = default;
    Instance(const Instance&) = delete;
    Instance& operator=(const Instance&) = delete;
    virtual ~Instance() = default;
};

using Arguments = std::span<const void* const>;
using Method = Variant (*)(Instance& self, Arguments arguments);

GDExtensionObjectPtr makeObject(const char* className, std::unique_ptr<Instance> instance);
/// With no `create`, scripts cannot make one themselves.
void registerClass(const char* className, GDExtensionClassCreateInstance2 create);
void registerMethod(const char* className, const char* name, Method method);
void unregisterClass(const char* className);

/// Hands the instance to Godot, which deletes it when the last reference goes.
template <class Bound>
Variant share(std::unique_ptr<Bound> instance) {
    return Variant::object(makeObject(Bound::className, std::move(instance)));
}

/// Converts the arguments to a member function's parameters, and its result back.
template <class Bound, class Result, class... Parameters>
Variant invoke(Result (Bound::*function)(Parameters...), Instance& self, Arguments arguments) {
    if (arguments.size() != sizeof...(Parameters)) {
        throw std::invalid_argument("wrong number of arguments");
    }
    return [&]<std::size_t... Index>(std::index_sequence<Index...>) -> Variant {
        const auto run = [&] {
            return (static_cast<Bound&>(self).*
                    function)(static_cast<const Variant*>(arguments[Index])
                                  ->template as<std::remove_cvref_t<Parameters>>()...);
        };
        if constexpr (std::is_void_v<Result>) {
            run();
            return true;
        } else {
            return run();
        }
    }(std::index_sequence_for<Parameters...>());
}

template <class Bound>
struct Class {
    explicit Class(GDExtensionClassCreateInstance2 create = nullptr) {
        registerClass(Bound::className, create);
    }

    template <auto Function>
    void method(const char* name) const {
        registerMethod(Bound::className, name, [](Instance& self, Arguments arguments) {
            return invoke(Function, self, arguments);
        });
    }
};

}  // namespace pawl::godot
