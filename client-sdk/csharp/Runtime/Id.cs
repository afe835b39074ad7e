#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pawl
{
    /// <summary>Names a body, joint, part or link. The default names nothing.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Id : IEquatable<Id>
    {
        /// <summary>Makes one from its parts.</summary>
        public Id(uint player, uint counter) => (Player, Counter) = (player, counter);

        /// <summary>Who made it. 0 is the host.</summary>
        public uint Player { get; }

        /// <summary>Its number among that player's ids.</summary>
        public uint Counter { get; }

        /// <summary>Whether it names nothing.</summary>
        public bool IsNone => Counter == 0;

        /// <summary>Compares both parts.</summary>
        public static bool operator ==(Id left, Id right) => left.Equals(right);

        /// <summary>Compares both parts.</summary>
        public static bool operator !=(Id left, Id right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(Id other) => Player == other.Player && Counter == other.Counter;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Id other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Player, Counter);

        /// <summary>As JSON has it.</summary>
        public override string ToString() => FormattableString.Invariant($"[{Player}, {Counter}]");
    }
}
