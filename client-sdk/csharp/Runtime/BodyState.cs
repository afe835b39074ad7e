#nullable enable
using System.Runtime.InteropServices;

namespace Pawl
{
    /// <summary>The kinds of thing that have an id.</summary>
    public enum EntityKind
    {
        /// <summary>A rigid body.</summary>
        Body,

        /// <summary>A joint between bodies.</summary>
        Joint,

        /// <summary>A part of a machine on a body, such as a gear or a switch.</summary>
        Part,

        /// <summary>A link between parts, such as a belt.</summary>
        Link,
    }

    /// <summary>What moves a body.</summary>
    public enum BodyType
    {
        /// <summary>Forces do.</summary>
        Dynamic,

        /// <summary>Nothing does.</summary>
        Static,

        /// <summary>Only its own velocity does.</summary>
        Kinematic,
    }

    /// <summary>Where to draw a body.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct BodyPose
    {
        /// <summary>Which body.</summary>
        public Id Body { get; }

        /// <summary>Of its origin.</summary>
        public Point Position { get; }

        /// <summary>In radians, anticlockwise.</summary>
        public double Angle { get; }

        private readonly int awake;
        private readonly uint reserved;

        /// <summary>False while it sleeps.</summary>
        public bool Awake => awake != 0;
    }

    /// <summary>A body, as the last step and the commands since have left it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct BodyState
    {
        /// <summary>Of its origin.</summary>
        public Point Position { get; }

        /// <summary>In radians, anticlockwise. It never wraps.</summary>
        public double Angle { get; }

        /// <summary>In metres a second.</summary>
        public Vec2 Velocity { get; }

        /// <summary>In its own frame.</summary>
        public Vec2 CenterOfMass { get; }

        /// <summary>In radians a second.</summary>
        public float Spin { get; }

        /// <summary>In kilograms.</summary>
        public float Mass { get; }

        /// <summary>About its centre of mass.</summary>
        public float Inertia { get; }

        /// <summary>What moves it.</summary>
        public BodyType Type { get; }

        /// <summary>A player, or 0 for the host.</summary>
        public uint Owner { get; }

        private readonly int awake;
        private readonly int disabled;
        private readonly uint reserved;

        /// <summary>The share of its area that is in a fluid.</summary>
        public float Submerged { get; }

        private readonly uint reserved2;

        /// <summary>False while it sleeps.</summary>
        public bool Awake => awake != 0;

        /// <summary>Out of the simulation, by a command or for its owner's budget.</summary>
        public bool Disabled => disabled != 0;
    }

    /// <summary>A character, as the last step left it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct CharacterState
    {
        /// <summary>The body that it stands on, or last stood on.</summary>
        public Id Ground { get; }

        /// <summary>The number of that body's shape.</summary>
        public uint GroundShape { get; }

        /// <summary>Since it was last grounded.</summary>
        public uint AirTicks { get; }

        /// <summary>Of the ground.</summary>
        public Vec2 Normal { get; }

        /// <summary>From its origin to where it touches the ground.</summary>
        public Vec2 Foot { get; }

        /// <summary>Of the ground under it.</summary>
        public Vec2 GroundVelocity { get; }

        /// <summary>How it is steered, from -1 to 1.</summary>
        public float Move { get; }

        private readonly int grounded;
        private readonly int seated;
        private readonly uint reserved;

        /// <summary>Whether it stands on something.</summary>
        public bool Grounded => grounded != 0;

        /// <summary>Whether a joint holds it in a seat.</summary>
        public bool Seated => seated != 0;
    }

    /// <summary>Two shapes that touched in the last step, as one of their bodies sees them.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Contact
    {
        /// <summary>The other body.</summary>
        public Id Other { get; }

        /// <summary>The number of this body's shape.</summary>
        public uint Shape { get; }

        /// <summary>The number of the other's.</summary>
        public uint OtherShape { get; }

        /// <summary>Where they touch.</summary>
        public Point Point { get; }

        /// <summary>In the world, pointing at this body.</summary>
        public Vec2 Normal { get; }

        /// <summary>The gap now, which is negative for an overlap.</summary>
        public float Separation { get; }

        /// <summary>The push along the normal over a step.</summary>
        public float Impulse { get; }

        private readonly int sensor;
        private readonly uint reserved;

        /// <summary>The tile's column, if the other shape is above <see cref="TileMapInfo.TileShapes"/>.</summary>
        public uint CellX { get; }

        /// <summary>The tile's row.</summary>
        public uint CellY { get; }

        /// <summary>Whether either shape is a sensor.</summary>
        public bool Sensor => sensor != 0;
    }
}
