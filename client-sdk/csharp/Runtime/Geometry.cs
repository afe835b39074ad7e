#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pawl
{
    /// <summary>A direction, a velocity or a point in a body's own frame, with y up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Vec2 : IEquatable<Vec2>
    {
        /// <summary>Makes one from its parts.</summary>
        public Vec2(float x, float y) => (X, Y) = (x, y);

        /// <summary>To the right.</summary>
        public float X { get; }

        /// <summary>Up.</summary>
        public float Y { get; }

        /// <summary>The sum.</summary>
        public static Vec2 operator +(Vec2 left, Vec2 right) => new Vec2(left.X + right.X, left.Y + right.Y);

        /// <summary>The difference.</summary>
        public static Vec2 operator -(Vec2 left, Vec2 right) => new Vec2(left.X - right.X, left.Y - right.Y);

        /// <summary>Scales it.</summary>
        public static Vec2 operator *(Vec2 vector, float scale) => new Vec2(vector.X * scale, vector.Y * scale);

        /// <summary>Compares exactly.</summary>
        public static bool operator ==(Vec2 left, Vec2 right) => left.Equals(right);

        /// <summary>Compares exactly.</summary>
        public static bool operator !=(Vec2 left, Vec2 right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Vec2 other) => X.Equals(other.X) && Y.Equals(other.Y);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Vec2 other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y);

        /// <summary>As JSON has it, in any locale.</summary>
        public override string ToString() => FormattableString.Invariant($"[{X:R}, {Y:R}]");
    }

    /// <summary>A point in the world, in metres, with y up.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Point : IEquatable<Point>
    {
        /// <summary>Makes one from its parts.</summary>
        public Point(double x, double y) => (X, Y) = (x, y);

        /// <summary>To the right.</summary>
        public double X { get; }

        /// <summary>Up.</summary>
        public double Y { get; }

        /// <summary>Moves it.</summary>
        public static Point operator +(Point point, Vec2 offset) => new Point(point.X + offset.X, point.Y + offset.Y);

        /// <summary>The way from one point to another.</summary>
        public static Vec2 operator -(Point to, Point from) => new Vec2((float)(to.X - from.X), (float)(to.Y - from.Y));

        /// <summary>Compares exactly.</summary>
        public static bool operator ==(Point left, Point right) => left.Equals(right);

        /// <summary>Compares exactly.</summary>
        public static bool operator !=(Point left, Point right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Point other) => X.Equals(other.X) && Y.Equals(other.Y);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Point other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y);

        /// <summary>As JSON has it, in any locale.</summary>
        public override string ToString() => FormattableString.Invariant($"[{X:R}, {Y:R}]");
    }
}
