#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// A value to write on a body or joint. It converts from a boolean, a number, text or an id. The default erases its
    /// key.
    /// </summary>
    public readonly struct DataValue
    {
        private readonly NativeDatum fields;
        private readonly string? text;

        private DataValue(DatumType type, NativeDatum fields, string? text = null)
        {
            fields.Type = (int)type;
            this.fields = fields;
            this.text = text;
        }

        /// <summary>A boolean.</summary>
        public static implicit operator DataValue(bool value) =>
            new DataValue(DatumType.Boolean, new NativeDatum { Boolean = Native.Bool(value) });

        /// <summary>A whole number.</summary>
        public static implicit operator DataValue(long value) =>
            new DataValue(DatumType.Integer, new NativeDatum { Integer = value });

        /// <summary>
        /// A whole number, such as a tick. It keeps all 64 bits, so cast <see cref="Datum.AsInteger"/> back.
        /// </summary>
        public static implicit operator DataValue(ulong value) => unchecked((long)value);

        // Without these three, the smaller types could not choose between long and ulong.

        /// <summary>A whole number.</summary>
        public static implicit operator DataValue(int value) => (long)value;

        /// <summary>A whole number.</summary>
        public static implicit operator DataValue(uint value) => (long)value;

        /// <summary>A whole number.</summary>
        public static implicit operator DataValue(ushort value) => (long)value;

        /// <summary>A real number.</summary>
        public static implicit operator DataValue(double value) =>
            new DataValue(DatumType.Real, new NativeDatum { Real = value });

        /// <summary>Text. Null erases the key.</summary>
        public static implicit operator DataValue(string? value) =>
            value == null ? default : new DataValue(DatumType.Text, default, value);

        /// <summary>An id.</summary>
        public static implicit operator DataValue(Id value) =>
            new DataValue(DatumType.Id, new NativeDatum { Id = value });

        internal NativeDatum ToNative(Arguments arguments, ReadOnlySpan<char> key)
        {
            NativeDatum datum = fields;
            datum.Key = arguments.Text(key);
            datum.Text = arguments.Text(text);
            return datum;
        }
    }
}
