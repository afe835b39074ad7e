#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    /// <summary>
    /// Managed copies of the library's answers. Nothing that a game holds points into native memory, and one answer
    /// does not spoil another. The space is used again after <see cref="Expire"/>, so a frame allocates nothing.
    /// </summary>
    internal sealed unsafe class Arena
    {
        // A world that is read for ever, and never stepped, must not grow for ever. So two pages take turns, and
        // only answers that are a whole page old are lost.
        private const int PageBytes = 16 << 20;

        private Page page = new Page();
        private Page? older;

        public void Expire()
        {
            page.Expire();
            older?.Expire();
        }

        /// <summary>Starts an answer.</summary>
        public Lease Begin()
        {
            if (page.Used > PageBytes)
            {
                (page, older) = (older ?? new Page(), page);
                page.Expire();
            }
            return new Lease(page);
        }

        /// <summary>Gives the offset of the copy, to store where the pointer was.</summary>
        public nint Keep<T>(nint items, nuint count) where T : unmanaged
        {
            int size = checked((int)count * sizeof(T));
            int offset = page.Reserve(size);
            new ReadOnlySpan<byte>((void*)items, size).CopyTo(page.From(offset));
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
            int start = page.Reserve(checked((int)count * sizeof(T)));
            for (int i = 0; i < (int)count; i++)
            {
                T kept = keep(this, items[i]);
                MemoryMarshal.Write(page.From(start + (i * sizeof(T))), ref kept);
            }
            return new Results<TView>(lease, start, (int)count, sizeof(T), view);
        }
    }
}
