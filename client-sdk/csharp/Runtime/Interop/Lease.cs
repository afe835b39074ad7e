#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    /// <summary>The right to read a page until it expires.</summary>
    internal readonly struct Lease
    {
        private readonly Page? page;
        private readonly long generation;

        public Lease(Page page)
        {
            this.page = page;
            generation = page.Generation;
        }

        public ReadOnlySpan<byte> From(int offset)
        {
            if (page == null || page.Generation != generation)
            {
                throw new InvalidOperationException(
                    "This result has expired. It lasts until its source is next polled, advanced or disposed, " +
                    "or its callback returns. Copy what you need to keep, with ToString or ToArray.");
            }
            return page.From(offset);
        }

        public ref readonly T At<T>(int offset) where T : unmanaged => ref MemoryMarshal.Cast<byte, T>(From(offset))[0];

        public Utf8Text Text(nint offset) => new Utf8Text(this, (int)offset);

        public unsafe Results<T> List<T>(nint offset, nuint count) where T : unmanaged =>
            new Results<T>(this, (int)offset, (int)count, sizeof(T), Plain<T>.Read);

        private static class Plain<T> where T : unmanaged
        {
            public static readonly Func<Lease, int, T> Read = (lease, offset) => lease.At<T>(offset);
        }
    }
}
