#nullable enable
using System;
using System.Text;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// Text that the library gave, which can be compared with a string without allocating. It expires as
    /// <see cref="Results{T}"/> do.
    /// </summary>
    public readonly struct Utf8Text : IEquatable<Utf8Text>
    {
        private const int StackChars = 256;

        private readonly Lease lease;
        private readonly int offset;

        internal Utf8Text(Lease lease, int offset)
        {
            this.lease = lease;
            this.offset = offset;
        }

        /// <summary>Whether it has no characters.</summary>
        public bool IsEmpty => offset == 0;

        /// <summary>Compares ordinally.</summary>
        public static bool operator ==(Utf8Text left, string? right) => right != null && left.Equals(right.AsSpan());

        /// <summary>Compares ordinally.</summary>
        public static bool operator !=(Utf8Text left, string? right) => !(left == right);

        /// <summary>Compares ordinally.</summary>
        public static bool operator ==(Utf8Text left, Utf8Text right) => left.Equals(right);

        /// <summary>Compares ordinally.</summary>
        public static bool operator !=(Utf8Text left, Utf8Text right) => !left.Equals(right);

        /// <summary>Its bytes, under the terms of <see cref="ResultsExtensions.AsSpan{T}"/>.</summary>
        public ReadOnlySpan<byte> AsSpan()
        {
            if (IsEmpty) return default;
            ReadOnlySpan<byte> rest = lease.From(offset);
            return rest.Slice(0, rest.IndexOf((byte)0));
        }

        /// <summary>Decodes it, and gives the number of characters. There are never more than it has bytes.</summary>
        public int CopyTo(Span<char> destination) => IsEmpty ? 0 : Encoding.UTF8.GetChars(AsSpan(), destination);

        /// <summary>
        /// Compares ordinally. It allocates only for text of more than 256 bytes, which no name, tag or key has.
        /// </summary>
        public bool Equals(ReadOnlySpan<char> other)
        {
            if (AsSpan().Length > StackChars) return other.SequenceEqual(ToString());
            Span<char> decoded = stackalloc char[StackChars];
            return other.SequenceEqual(decoded.Slice(0, CopyTo(decoded)));
        }

        /// <inheritdoc/>
        public bool Equals(Utf8Text other) => AsSpan().SequenceEqual(other.AsSpan());

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Utf8Text other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode()
        {
            HashCode hash = default;
            foreach (byte value in AsSpan()) hash.Add(value);
            return hash.ToHashCode();
        }

        /// <summary>A copy to keep.</summary>
        public override string ToString() => IsEmpty ? "" : Encoding.UTF8.GetString(AsSpan());
    }
}
