#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Pawl.Interop
{
    /// <summary>Native copies of one call's text and arrays, which last until it is disposed.</summary>
    internal readonly unsafe ref struct Arguments
    {
        private static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, throwOnInvalidBytes: true);

        // A stack, since a call may run a callback that makes calls of its own.
        [ThreadStatic]
        private static Stack<IntPtr>? threadBlocks;

        private readonly Stack<IntPtr> blocks;
        private readonly int outerCount;

        private Arguments(Stack<IntPtr> blocks)
        {
            this.blocks = blocks;
            outerCount = blocks.Count;
        }

        public static Arguments Begin() => new Arguments(threadBlocks ??= new Stack<IntPtr>());

        public T* Allocate<T>(int count) where T : unmanaged
        {
            IntPtr block = Marshal.AllocHGlobal(checked(Math.Max(count, 1) * sizeof(T)));
            blocks.Push(block);
            return (T*)block;
        }

        public nint Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            if (items.IsEmpty) return 0;
            T* copy = Allocate<T>(items.Length);
            items.CopyTo(new Span<T>(copy, items.Length));
            return (nint)copy;
        }

        public nint Text(ReadOnlySpan<char> text)
        {
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("Text for Pawl may not hold a zero character.");
            int size = text.IsEmpty ? 0 : StrictUtf8.GetByteCount(text);
            byte* copy = Allocate<byte>(size + 1);
            if (size > 0) StrictUtf8.GetBytes(text, new Span<byte>(copy, size));
            copy[size] = 0;
            return (nint)copy;
        }

        public nint TextOrNull(string? text) => text == null ? 0 : Text(text);

        public void Dispose()
        {
            while (blocks.Count > outerCount) Marshal.FreeHGlobal(blocks.Pop());
        }
    }
}
