#nullable enable
using System.Runtime.InteropServices;

namespace Pawl
{
    /// <summary>The size of a body's tile map.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct TileMapInfo
    {
        /// <summary>The shape number of a tile of kind k is this plus k.</summary>
        public const uint TileShapes = 0x40000000;

        /// <summary>In metres.</summary>
        public Vec2 TileSize { get; }

        /// <summary>In tiles.</summary>
        public uint Width { get; }

        /// <summary>In tiles.</summary>
        public uint Height { get; }

        /// <summary>How many kinds of tile it has.</summary>
        public uint Kinds { get; }

        private readonly uint reserved;
    }

    /// <summary>One cell of a tile map.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct TileCell
    {
        /// <summary>In the world.</summary>
        public Point Center { get; }

        /// <summary>Its column, from the left.</summary>
        public uint X { get; }

        /// <summary>Its row, from the bottom.</summary>
        public uint Y { get; }

        /// <summary>0 for none, and k for the map's kind k.</summary>
        public uint Tile { get; }

        private readonly int inside;

        /// <summary>Whether the point was on the map. If not, the rest is zero.</summary>
        public bool Inside => inside != 0;
    }
}
