#include "binding/engine.hpp"

namespace pawl::godot {

Engine engine{};

bool loadEngine(GDExtensionInterfaceGetProcAddress lookUp, GDExtensionClassLibraryPtr library) {
    bool complete = true;
    const auto load = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(lookUp(name));
        complete = complete && function != nullptr;
    };
    engine.library = library;
    load(engine.copyVariant, "variant_new_copy");
    load(engine.destroyVariant, "variant_destroy");
    load(engine.constructVariant, "variant_construct");
    load(engine.callVariant, "variant_call");
    load(engine.getItem, "variant_get");
    load(engine.setItem, "variant_set");
    load(engine.typeOf, "variant_get_type");
    load(engine.makeString, "string_new_with_utf8_chars_and_len2");
    load(engine.readString, "string_to_utf8_chars");
    load(engine.makeName, "string_name_new_with_latin1_chars");
    load(engine.byteAt, "packed_byte_array_operator_index");
    load(engine.integerAt, "packed_int64_array_operator_index");
    load(engine.constructObject, "classdb_construct_object2");
    load(engine.setInstance, "object_set_instance");
    load(engine.registerClass, "classdb_register_extension_class5");
    load(engine.registerMethod, "classdb_register_extension_class_method");
    load(engine.unregisterClass, "classdb_unregister_extension_class");

    GDExtensionInterfaceGetVariantFromTypeConstructor wrapperOf = nullptr;
    GDExtensionInterfaceGetVariantGetInternalPtrFunc contentsOf = nullptr;
    GDExtensionInterfaceVariantGetPtrDestructor destructorOf = nullptr;
    load(wrapperOf, "get_variant_from_type_constructor");
    load(contentsOf, "variant_get_ptr_internal_getter");
    load(destructorOf, "variant_get_ptr_destructor");
    if (!complete) return false;
    for (std::size_t index = GDEXTENSION_VARIANT_TYPE_BOOL; index < engine.wrap.size(); ++index) {
        const auto type = static_cast<GDExtensionVariantType>(index);
        engine.wrap.at(index) = wrapperOf(type);
        engine.contents.at(index) = contentsOf(type);
        engine.destroy.at(index) = destructorOf(type);
    }
    return true;
}

}  // namespace pawl::godot
