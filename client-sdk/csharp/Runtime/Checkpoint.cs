#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>A world's state in memory, to roll back to. See <see cref="World.Save(Checkpoint)"/>.</summary>
    public sealed class Checkpoint : IDisposable
    {
        private readonly Handle handle;

        /// <summary>An empty checkpoint.</summary>
        public unsafe Checkpoint()
        {
            PawlLibrary.EnsureLoaded();
            nint checkpoint;
            Native.Check(Native.pawl_checkpoint_create(&checkpoint));
            handle = new Handle(nameof(Checkpoint), checkpoint, Native.pawl_checkpoint_destroy, new Gate());
        }

        /// <summary>Frees it.</summary>
        public void Dispose() => handle.Dispose();

        internal static Pin Pin(Checkpoint checkpoint) =>
            (checkpoint ?? throw new ArgumentNullException(nameof(checkpoint))).handle.Pin();
    }
}
