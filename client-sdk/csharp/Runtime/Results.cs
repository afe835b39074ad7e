#nullable enable
using System;
using System.Runtime.InteropServices;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// A list that the library gave. It lasts until its source is next polled, advanced or disposed, or its callback
    /// returns. It may also go after 16 MiB of later results. Reading it then throws
    /// <see cref="InvalidOperationException"/>.
    /// </summary>
    /// <typeparam name="T">What it lists.</typeparam>
    public readonly ref struct Results<T>
    {
        private readonly Lease lease;
        private readonly int start;
        private readonly int stride;
        private readonly Func<Lease, int, T> read;

        internal Results(Lease lease, int start, int count, int stride, Func<Lease, int, T> read)
        {
            this.lease = lease;
            this.start = start;
            this.stride = stride;
            this.read = read;
            Count = count;
        }

        /// <summary>The number of items.</summary>
        public int Count { get; }

        internal ReadOnlySpan<byte> Bytes => Count == 0 ? default : lease.From(start).Slice(0, Count * stride);

        /// <summary>One item, counting from 0.</summary>
        public T this[int index] => (uint)index < (uint)Count
            ? read(lease, start + (index * stride))
            : throw new ArgumentOutOfRangeException(nameof(index), index, $"The list has {Count} items.");

        /// <summary>Copies the items. A notice, player, shape, datum or text among them still expires.</summary>
        public T[] ToArray()
        {
            var items = new T[Count];
            for (int i = 0; i < items.Length; i++) items[i] = this[i];
            return items;
        }

        /// <summary>For <c>foreach</c>.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        /// <summary>Goes through a list in order.</summary>
        public ref struct Enumerator
        {
            private readonly Results<T> list;
            private int index;

            internal Enumerator(Results<T> list)
            {
                this.list = list;
                index = -1;
            }

            /// <summary>The item that it is at.</summary>
            public readonly T Current => list[index];

            /// <summary>Goes to the next item, if there is one.</summary>
            public bool MoveNext() => ++index < list.Count;
        }
    }

    /// <summary>Spans over lists of plain values.</summary>
    public static class ResultsExtensions
    {
        /// <summary>
        /// The items, with no copy. A span cannot check that it is current: its memory is managed and stays readable,
        /// but once the list has expired it holds later results.
        /// </summary>
        public static ReadOnlySpan<T> AsSpan<T>(this Results<T> list) where T : unmanaged =>
            MemoryMarshal.Cast<byte, T>(list.Bytes);
    }
}
