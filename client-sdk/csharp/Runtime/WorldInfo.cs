#nullable enable
using System.Runtime.InteropServices;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>A world's settings and size.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct WorldInfo
    {
        /// <summary>How many steps it has taken.</summary>
        public ulong Tick { get; }

        /// <summary>Of the rules' random numbers.</summary>
        public ulong Seed { get; }

        /// <summary>In metres a second squared.</summary>
        public Vec2 Gravity { get; }

        /// <summary>Ticks in a second.</summary>
        public uint TickRate { get; }

        /// <summary>The solver's steps in a tick.</summary>
        public uint Substeps { get; }

        /// <summary>How many bodies it has.</summary>
        public uint Bodies { get; }

        /// <summary>How many of those are awake.</summary>
        public uint AwakeBodies { get; }

        /// <summary>How many joints it has.</summary>
        public uint Joints { get; }

        /// <summary>How many contacts it has.</summary>
        public uint Contacts { get; }
    }

    /// <summary>What a body or joint is. Its texts expire as <see cref="Results{T}"/> do.</summary>
    public readonly struct EntityInfo
    {
        private readonly int type;

        internal EntityInfo(Arena arena, in NativeEntity entity)
        {
            Lease lease = arena.Begin();
            Name = lease.Text(arena.KeepText(entity.Name));
            Tag = lease.Text(arena.KeepText(entity.Tag));
            Kind = (EntityKind)entity.Entity;
            Owner = entity.Owner;
            type = entity.Type;
        }

        /// <summary>Its name, or empty.</summary>
        public Utf8Text Name { get; }

        /// <summary>Its tag, or empty.</summary>
        public Utf8Text Tag { get; }

        /// <summary>Body or joint.</summary>
        public EntityKind Kind { get; }

        /// <summary>A player, or 0 for the host.</summary>
        public uint Owner { get; }

        /// <summary>Its type, if it is a body.</summary>
        public BodyType? BodyType => Kind == EntityKind.Body ? (BodyType)type : (BodyType?)null;

        /// <summary>Its type, if it is a joint.</summary>
        public JointType? JointType => Kind == EntityKind.Joint ? (JointType)type : (JointType?)null;
    }
}
