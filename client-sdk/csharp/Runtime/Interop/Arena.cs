#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    /// <summary>
    /// Managed copies of the library's answers. Nothing that a game holds points into native memory, and one answer
    /// does not spoil another. The space is used again after <see cref="Expire"/>, so a frame allocates nothing.
    /// </summary>
    internal sealed unsafe class Arena
    {
        // A world that is queried for ever, and never advanced, must not grow for ever.
        private const int ExpiryBytes = 16 << 20;
        private const int Alignment = 8;

        // The first bytes stay zero, so offset 0 is the empty text.
        private byte[] bytes = new byte[4 << 10];
        private int used = Alignment;

        public long Generation { get; private set; }

        public void Expire()
        {
            Generation++;
            used = Alignment;
        }

        /// <summary>Starts an answer.</summary>
        public Lease Begin()
        {
            if (used > ExpiryBytes) Expire();
            return new Lease(this, Generation);
        }

        public Span<byte> From(int offset) => bytes.AsSpan(offset, used - offset);

        /// <summary>Gives the offset of the new space.</summary>
        public int Reserve(int size)
        {
            int offset = used;
            int end = checked(offset + size + Alignment - 1) & -Alignment;
            if (end > bytes.Length) Array.Resize(ref bytes, Math.Max(end, 2 * bytes.Length));
            used = end;
            return offset;
        }

        /// <summary>Gives the offset of the copy, to store where the pointer was.</summary>
        public nint Keep<T>(nint items, nuint count) where T : unmanaged
        {
            int size = checked((int)count * sizeof(T));
            int offset = Reserve(size);
            new ReadOnlySpan<byte>((void*)items, size).CopyTo(From(offset));
            return offset;
        }

        public nint KeepText(nint text)
        {
            int length = Native.TextLength(text);
            return length == 0 ? 0 : Keep<byte>(text, (nuint)length + 1);
        }

        public Utf8Text Text(nint text) => Begin().Text(KeepText(text));

        public Results<T> List<T>(T* items, nuint count) where T : unmanaged =>
            Begin().List<T>(Keep<T>((nint)items, count), count);

        /// <summary>
        /// Copies items that hold pointers. <paramref name="keep"/> swaps each pointer for an offset.
        /// </summary>
        public Results<TView> List<T, TView>(
            T* items, nuint count, Func<Arena, T, T> keep, Func<Lease, int, TView> view)
            where T : unmanaged
        {
            Lease lease = Begin();
            int start = Reserve(checked((int)count * sizeof(T)));
            for (int i = 0; i < (int)count; i++)
            {
                T kept = keep(this, items[i]);
                MemoryMarshal.Write(From(start + (i * sizeof(T))), ref kept);
            }
            return new Results<TView>(lease, start, (int)count, sizeof(T), view);
        }
    }
}
