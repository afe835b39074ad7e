#nullable enable
using System;

namespace Pawl.Interop
{
    /// <summary>Bytes that are filled from the start, and expire all at once.</summary>
    internal sealed class Page
    {
        private const int Alignment = 8;

        // The first bytes stay zero, so offset 0 is the empty text.
        private byte[] bytes = new byte[4 << 10];

        public int Used { get; private set; } = Alignment;

        public long Generation { get; private set; }

        public void Expire()
        {
            Generation++;
            Used = Alignment;
        }

        public Span<byte> From(int offset) => bytes.AsSpan(offset, Used - offset);

        /// <summary>Gives the offset of the new space.</summary>
        public int Reserve(int size)
        {
            int offset = Used;
            int end = checked(offset + size + Alignment - 1) & -Alignment;
            if (end > bytes.Length) Array.Resize(ref bytes, Math.Max(end, 2 * bytes.Length));
            Used = end;
            return offset;
        }
    }
}
