#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    /// <summary>Owns a native object, and the callbacks that it may call.</summary>
    internal sealed class Handle : SafeHandle
    {
        private readonly string typeName;
        private readonly Func<nint, ErrorCode> destroy;
        private readonly Gate? gate;
        private readonly Callbacks? callbacks;
        private volatile bool disposed;

        /// <summary>With no gate, threads may call at once.</summary>
        public Handle(
            string typeName, nint pointer, Func<nint, ErrorCode> destroy, Gate? gate, Callbacks? callbacks = null)
            : base(IntPtr.Zero, ownsHandle: true)
        {
            this.typeName = typeName;
            this.destroy = destroy;
            this.gate = gate;
            this.callbacks = callbacks;
            SetHandle(pointer);
        }

        public override bool IsInvalid => handle == IntPtr.Zero;

        public Pin Pin() => Pin(handle);

        /// <summary>
        /// Keeps the object alive for a call on <paramref name="part"/>, which lasts as long as it does.
        /// </summary>
        public Pin Pin(nint part)
        {
            if (disposed) throw new ObjectDisposedException(typeName);
            bool added = false;
            DangerousAddRef(ref added);
            gate?.Enter();
            return new Pin(this, part);
        }

        public void Unpin()
        {
            gate?.Exit();
            DangerousRelease();
        }

        public void Destroy()
        {
            // A library that refuses may still call back.
            if (destroy(handle) != ErrorCode.Misuse) callbacks?.Dispose();
        }

        protected override void Dispose(bool disposing)
        {
            disposed = true;
            base.Dispose(disposing);
        }

        protected override bool ReleaseHandle()
        {
            if (gate == null) Destroy();
            else gate.Destroy(this);
            return true;
        }
    }

    /// <summary>A pointer that is valid, and this thread's to use, until it is disposed.</summary>
    internal readonly ref struct Pin
    {
        private readonly Handle? owner;
        private readonly nint pointer;

        public Pin(Handle? owner, nint pointer)
        {
            this.owner = owner;
            this.pointer = pointer;
        }

        public static implicit operator nint(Pin pin) => pin.pointer;

        public void Dispose() => owner?.Unpin();
    }
}
