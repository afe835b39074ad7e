#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Pawl.Interop
{
    /// <summary>Owns a native object, and the callbacks that it may call.</summary>
    internal sealed class Handle : SafeHandle
    {
        // The calls that this thread is in, on handles with no gate.
        [ThreadStatic]
        private static int ungatedCalls;

        private readonly object ending = new object();
        private readonly string typeName;
        private readonly Func<nint, ErrorCode> destroy;
        private readonly Gate? gate;
        private readonly Callbacks? callbacks;
        private volatile bool disposed;
        private bool destroyed;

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
            Enter();
            bool added = false;
            try
            {
                if (disposed) throw new ObjectDisposedException(typeName);
                DangerousAddRef(ref added);
            }
            finally
            {
                if (!added) Exit();
            }
            return new Pin(this, part);
        }

        public void Unpin()
        {
            DangerousRelease();
            Exit();
        }

        public void Destroy()
        {
            // A library that refuses may still call back.
            if (destroy(handle) != ErrorCode.Misuse) callbacks?.Dispose();
            lock (ending)
            {
                destroyed = true;
                Monitor.PulseAll(ending);
            }
        }

        protected override void Dispose(bool disposing)
        {
            // A game expects the journal, the folder and the ports to be free once this returns. So it waits for the
            // calls of other threads, though it cannot wait for one that it is within.
            gate?.Enter();
            disposed = true;
            base.Dispose(disposing);
            gate?.Exit();
            if (gate != null || !disposing || ungatedCalls > 0) return;
            lock (ending)
            {
                while (!destroyed) Monitor.Wait(ending);
            }
        }

        protected override bool ReleaseHandle()
        {
            if (gate == null) Destroy();
            else gate.Destroy(this);
            return true;
        }

        private void Enter()
        {
            if (gate == null) ungatedCalls++;
            else gate.Enter();
        }

        private void Exit()
        {
            if (gate == null) ungatedCalls--;
            else gate.Exit();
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
