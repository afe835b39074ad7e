#nullable enable
using System;
using System.Collections.Generic;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>The kinds of shape.</summary>
    public enum ShapeType
    {
        /// <summary>A centre and a radius.</summary>
        Circle,

        /// <summary>A centre, half extents and an angle. It reads back as a polygon.</summary>
        Box,

        /// <summary>Convex vertices.</summary>
        Polygon,

        /// <summary>Two ends and a radius.</summary>
        Capsule,

        /// <summary>Two ends.</summary>
        Segment,

        /// <summary>Vertices joined by segments, for terrain.</summary>
        Chain,
    }

    /// <summary>
    /// Geometry in its body's frame, for a definition or a query. It refers to its vertices, and does not copy them.
    /// </summary>
    public readonly struct Shape
    {
        private readonly NativeShape fields;
        private readonly ReadOnlyMemory<Vec2> vertices;

        private Shape(ShapeType type, NativeShape fields, ReadOnlyMemory<Vec2> vertices = default)
        {
            fields.Type = (int)type;
            this.fields = fields;
            this.vertices = vertices;
        }

        /// <summary>A circle.</summary>
        public static Shape Circle(float radius, Vec2 center = default) =>
            new Shape(ShapeType.Circle, new NativeShape { Radius = radius, Center = center });

        /// <summary>A box, whose corners are rounded by <paramref name="radius"/>.</summary>
        public static Shape Box(Vec2 halfExtents, Vec2 center = default, float angle = 0, float radius = 0) =>
            new Shape(
                ShapeType.Box,
                new NativeShape { HalfExtents = halfExtents, Center = center, Angle = angle, Radius = radius });

        /// <summary>A convex polygon, whose corners are rounded by <paramref name="radius"/>.</summary>
        public static Shape Polygon(ReadOnlyMemory<Vec2> vertices, float radius = 0) =>
            new Shape(ShapeType.Polygon, new NativeShape { Radius = radius }, vertices);

        /// <summary>All that is within <paramref name="radius"/> of the line between two points.</summary>
        public static Shape Capsule(Vec2 a, Vec2 b, float radius) =>
            new Shape(ShapeType.Capsule, new NativeShape { A = a, B = b, Radius = radius });

        /// <summary>The line between two points.</summary>
        public static Shape Segment(Vec2 a, Vec2 b) => new Shape(ShapeType.Segment, new NativeShape { A = a, B = b });

        /// <summary>Terrain, which is solid from one side unless it is <paramref name="twoSided"/>.</summary>
        public static Shape Chain(ReadOnlyMemory<Vec2> vertices, bool loop = false, bool twoSided = false) => new Shape(
            ShapeType.Chain, new NativeShape { Loop = Native.Bool(loop), TwoSided = Native.Bool(twoSided) }, vertices);

        internal NativeShape ToNative(Arguments arguments)
        {
            NativeShape shape = fields;
            shape.Vertices = arguments.Copy(vertices.Span);
            shape.VertexCount = (nuint)vertices.Length;
            return shape;
        }
    }

    /// <summary>One of a body's shapes, in the body's frame. It expires with its list.</summary>
    public readonly struct ShapeState
    {
        private readonly Lease lease;
        private readonly int offset;

        private ShapeState(Lease lease, int offset) => (this.lease, this.offset) = (lease, offset);

        /// <summary>Its kind. A box reads back as a polygon.</summary>
        public ShapeType Type => (ShapeType)Fields.Type;

        /// <summary>As in events and queries.</summary>
        public uint Number => Fields.Number;

        /// <summary>Of a polygon or chain.</summary>
        public Results<Vec2> Vertices => lease.List<Vec2>(Fields.Vertices, Fields.VertexCount);

        /// <summary>Of a circle.</summary>
        public Vec2 Center => Fields.Center;

        /// <summary>The first end of a capsule or segment.</summary>
        public Vec2 A => Fields.A;

        /// <summary>The second end.</summary>
        public Vec2 B => Fields.B;

        /// <summary>Of a circle or capsule, or the rounding of a polygon.</summary>
        public float Radius => Fields.Radius;

        /// <summary>Whether a chain is closed.</summary>
        public bool Loop => Fields.Loop != 0;

        /// <summary>Whether a chain is solid from both sides.</summary>
        public bool TwoSided => Fields.TwoSided != 0;

        /// <summary>Whether it only detects.</summary>
        public bool Sensor => Fields.Sensor != 0;

        /// <summary>Whether bodies pass up through it.</summary>
        public bool OneWay => Fields.OneWay != 0;

        /// <summary>The bits that say what it is.</summary>
        public uint Category => Fields.Category;

        /// <summary>The categories that it meets.</summary>
        public uint Mask => Fields.Mask;

        private ref readonly NativeShape Fields => ref lease.At<NativeShape>(offset);

        internal static unsafe Results<ShapeState> List(Arena arena, NativeShape* items, nuint count) =>
            arena.List(items, count, (into, item) => Keep(into, item), (lease, at) => new ShapeState(lease, at));

        private static NativeShape Keep(Arena arena, NativeShape shape)
        {
            shape.Vertices = arena.Keep<Vec2>(shape.Vertices, shape.VertexCount);
            return shape;
        }
    }
}
