#nullable enable
using System.Runtime.InteropServices;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>Which shapes a query meets. The default takes every shape but sensors.</summary>
    public struct QueryFilter
    {
        private uint unwanted;

        /// <summary>Meets each shape's category. All bits, unless it is set.</summary>
        public uint Mask { readonly get => ~unwanted; set => unwanted = ~value; }

        /// <summary>Whether to take sensors too.</summary>
        public bool Sensors { get; set; }

        /// <summary>A body to pass through.</summary>
        public Id IgnoreBody { get; set; }

        /// <summary>Whether to leave out one-way shapes.</summary>
        public bool SkipOneWay { get; set; }

        internal readonly NativeQueryFilter ToNative() => new NativeQueryFilter
        {
            Mask = Mask,
            Sensors = Native.Bool(Sensors),
            IgnoreBody = IgnoreBody,
            SkipOneWay = Native.Bool(SkipOneWay),
        };
    }

    /// <summary>What a query met. An overlap sets only the body, shape and cell.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Hit
    {
        /// <summary>The body that was met.</summary>
        public Id Body { get; }

        /// <summary>The number of its shape.</summary>
        public uint Shape { get; }

        /// <summary>How much of the translation was travelled.</summary>
        public float Fraction { get; }

        /// <summary>Where it was met.</summary>
        public Point Point { get; }

        /// <summary>Out of the shape that was hit.</summary>
        public Vec2 Normal { get; }

        /// <summary>The tile's column, if the shape is above <see cref="TileMapInfo.TileShapes"/>.</summary>
        public uint CellX { get; }

        /// <summary>The tile's row.</summary>
        public uint CellY { get; }
    }

    /// <summary>How a shape slides. A zero takes the default.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public struct SlideOptions
    {
        /// <summary>A velocity to clip against the surfaces that end the move.</summary>
        public Vec2 Velocity { get; set; }

        /// <summary>The gap that the shape keeps, from 0.002 to 1. The default is 0.005.</summary>
        public float Skin { get; set; }

        /// <summary>Up to 32. The default is 8.</summary>
        public uint MaxPasses { get; set; }

        private int skipOneWay;
        private readonly uint reserved;

        /// <summary>Whether to pass through one-way shapes.</summary>
        public bool SkipOneWay { readonly get => skipOneWay != 0; set => skipOneWay = Native.Bool(value); }
    }

    /// <summary>Where a slide ended.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Slide
    {
        /// <summary>Of the shape.</summary>
        public Point Position { get; }

        /// <summary>That of the options, without what goes into the surfaces that ended the move.</summary>
        public Vec2 Velocity { get; }

        /// <summary>How many it took.</summary>
        public uint Passes { get; }

        private readonly int stuck;

        /// <summary>It found no room, and still overlaps something.</summary>
        public bool Stuck => stuck != 0;
    }

    /// <summary>A surface that a slide met.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct SlideTouch
    {
        /// <summary>The body that was met.</summary>
        public Id Body { get; }

        /// <summary>The number of its shape.</summary>
        public uint Shape { get; }

        private readonly int atEnd;

        /// <summary>Where it was met.</summary>
        public Point Point { get; }

        /// <summary>Out of the surface.</summary>
        public Vec2 Normal { get; }

        /// <summary>The shape is still against it where the slide ends.</summary>
        public bool AtEnd => atEnd != 0;
    }
}
