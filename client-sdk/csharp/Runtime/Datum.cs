#nullable enable
using Pawl.Interop;

namespace Pawl
{
    /// <summary>What a datum holds.</summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1720", Justification = "It lists types.")]
    public enum DatumType
    {
        /// <summary>It is not set.</summary>
        None,

        /// <summary>True or false.</summary>
        Boolean,

        /// <summary>A whole number.</summary>
        Integer,

        /// <summary>Any number.</summary>
        Real,

        /// <summary>Text.</summary>
        Text,

        /// <summary>An id.</summary>
        Id,
    }

    /// <summary>
    /// A named value on a body, joint or kind of tile. Read as what it is not, it is zero or empty. It expires as
    /// <see cref="Results{T}"/> do.
    /// </summary>
    public readonly struct Datum
    {
        private readonly Lease lease;
        private readonly int offset;

        private Datum(Lease lease, int offset) => (this.lease, this.offset) = (lease, offset);

        /// <summary>Its name.</summary>
        public Utf8Text Key => lease.Text(Fields.Key);

        /// <summary>Which of the values it has.</summary>
        public DatumType Type => (DatumType)Fields.Type;

        /// <summary>Its value, if it is a boolean.</summary>
        public bool AsBoolean => Fields.Boolean != 0;

        /// <summary>Its value, if it is a whole number.</summary>
        public long AsInteger => Fields.Integer;

        /// <summary>Its value, if it is any number. A scene's <c>3</c> is whole, and its <c>3.5</c> is real.</summary>
        public double AsReal => Type == DatumType.Integer ? Fields.Integer : Fields.Real;

        /// <summary>Its value, if it is text.</summary>
        public Utf8Text AsText => lease.Text(Fields.Text);

        /// <summary>Its value, if it is an id.</summary>
        public Id AsId => Fields.Id;

        private ref readonly NativeDatum Fields => ref lease.At<NativeDatum>(offset);

        internal static unsafe Results<Datum> List(Arena arena, NativeDatum* items, nuint count) =>
            arena.List(items, count, (into, item) => Keep(into, item), (lease, at) => new Datum(lease, at));

        private static NativeDatum Keep(Arena arena, NativeDatum datum)
        {
            datum.Key = arena.KeepText(datum.Key);
            datum.Text = arena.KeepText(datum.Text);
            return datum;
        }
    }
}
