#nullable enable
using System;

namespace Pawl.Interop
{
    /// <summary>Mono and IL2CPP know it by name, and compile ahead of time a way in from native code.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type delegateType) => DelegateType = delegateType;

        public Type DelegateType { get; }
    }
}
