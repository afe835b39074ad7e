// The functions of Godot's C extension interface that the add-on uses.
#pragma once

#include <gdextension_interface.h>

#include <array>

namespace pawl::godot {

struct Engine {
    GDExtensionClassLibraryPtr library;

    GDExtensionInterfaceVariantNewCopy copyVariant;
    GDExtensionInterfaceVariantDestroy destroyVariant;
    GDExtensionInterfaceVariantConstruct constructVariant;
    GDExtensionInterfaceVariantCall callVariant;
    GDExtensionInterfaceVariantGet getItem;
    GDExtensionInterfaceVariantSet setItem;
    GDExtensionInterfaceVariantGetType typeOf;
    GDExtensionInterfaceStringNewWithUtf8CharsAndLen2 makeString;
    GDExtensionInterfaceStringToUtf8Chars readString;
    GDExtensionInterfaceStringNameNewWithLatin1Chars makeName;
    GDExtensionInterfacePackedByteArrayOperatorIndex byteAt;
    GDExtensionInterfacePackedInt64ArrayOperatorIndex integerAt;
    GDExtensionInterfaceClassdbConstructObject2 constructObject;
    GDExtensionInterfaceObjectSetInstance setInstance;
    GDExtensionInterfaceClassdbRegisterExtensionClass5 registerClass;
    GDExtensionInterfaceClassdbRegisterExtensionClassMethod registerMethod;
    GDExtensionInterfaceClassdbUnregisterExtensionClass unregisterClass;

    /// These three are indexed by a GDExtensionVariantType, and have nothing for nil.
    template <class Function>
    using ByType = std::array<Function, GDEXTENSION_VARIANT_TYPE_VARIANT_MAX>;
    ByType<GDExtensionVariantFromTypeConstructorFunc> wrap;
    ByType<GDExtensionVariantGetInternalPtrFunc> contents;
    ByType<GDExtensionPtrDestructor> destroy;
};

/// Written once, as Godot loads the extension, and read from any thread after that.
extern Engine engine;

/// False if this Godot lacks one of the functions.
bool loadEngine(GDExtensionInterfaceGetProcAddress lookUp, GDExtensionClassLibraryPtr library);

}  // namespace pawl::godot
