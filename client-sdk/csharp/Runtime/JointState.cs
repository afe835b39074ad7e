#nullable enable
using System.Runtime.InteropServices;

namespace Pawl
{
    /// <summary>The kinds of joint.</summary>
    public enum JointType
    {
        /// <summary>A rod, rope or spring.</summary>
        Distance,

        /// <summary>A hinge.</summary>
        Revolute,

        /// <summary>A slider.</summary>
        Prismatic,

        /// <summary>Holds two bodies as one.</summary>
        Weld,

        /// <summary>A hinge on a sprung slider.</summary>
        Wheel,

        /// <summary>Drives one body relative to another.</summary>
        Motor,

        /// <summary>Pulls a body toward a point.</summary>
        Mouse,

        /// <summary>Only keeps two bodies from colliding.</summary>
        Filter,

        /// <summary>Couples two motions by a ratio.</summary>
        Gear,

        /// <summary>A rope over two fixed points.</summary>
        Pulley,

        /// <summary>Turns one way only.</summary>
        Ratchet,

        /// <summary>Keeps a point on a line.</summary>
        Line,
    }

    /// <summary>A joint. A viewer has the loads if its view asks for them, and never the separations.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct JointState
    {
        /// <summary>The first body, or none for the fixed world.</summary>
        public Id BodyA { get; }

        /// <summary>The second body.</summary>
        public Id BodyB { get; }

        /// <summary>In the first body's frame.</summary>
        public Point AnchorA { get; }

        /// <summary>In the second body's frame.</summary>
        public Point AnchorB { get; }

        /// <summary>Its kind.</summary>
        public JointType Type { get; }

        /// <summary>A player, or 0 for the host.</summary>
        public uint Owner { get; }

        /// <summary>The magnitude of the force that it bears.</summary>
        public float Force { get; }

        /// <summary>The magnitude of the torque that it bears.</summary>
        public float Torque { get; }

        /// <summary>How far it has been pulled apart.</summary>
        public float LinearSeparation { get; }

        /// <summary>How far it has been twisted.</summary>
        public float AngularSeparation { get; }

        private readonly int attachment;
        private readonly uint reserved;

        /// <summary>Assemblies stop at it, as at a seat or a tow rope.</summary>
        public bool Attachment => attachment != 0;
    }

    /// <summary>A belt's way around one pulley: an arc, then straight to the next.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct BeltArc
    {
        /// <summary>The pulley.</summary>
        public Id Part { get; }

        /// <summary>Of the pulley.</summary>
        public Point Center { get; }

        /// <summary>Where the arc begins.</summary>
        public Point Arrive { get; }

        /// <summary>Where it ends.</summary>
        public Point Depart { get; }

        /// <summary>Of the arc.</summary>
        public float Radius { get; }

        private readonly int clockwise;

        /// <summary>Which way it goes around.</summary>
        public bool Clockwise => clockwise != 0;
    }
}
