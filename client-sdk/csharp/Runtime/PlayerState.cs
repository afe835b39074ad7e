#nullable enable
using System;
using System.Collections.Generic;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>What a player may do.</summary>
    public enum Role
    {
        /// <summary>In options: the highest that the server allows.</summary>
        Highest = -1,

        /// <summary>Only watch.</summary>
        Spectator,

        /// <summary>Give input, and command what they own.</summary>
        Player,

        /// <summary>Anything.</summary>
        Admin,
    }

    /// <summary>
    /// A player and the input that they hold. A viewer is not told the input. It expires with its list.
    /// </summary>
    public readonly struct PlayerState
    {
        private const int ButtonCount = 16;
        private const int ControlCount = 16;

        private readonly Lease lease;
        private readonly int offset;

        private PlayerState(Lease lease, int offset) => (this.lease, this.offset) = (lease, offset);

        /// <summary>Their number, from 1.</summary>
        public uint Id => Fields.Id;

        /// <summary>The name that they joined under.</summary>
        public Utf8Text Name => lease.Text(Fields.Name);

        /// <summary>Their team, or 0 for none.</summary>
        public uint Team => Fields.Team;

        /// <summary>What they may do.</summary>
        public Role Role => (Role)Fields.Role;

        /// <summary>False once they have left.</summary>
        public bool Present => Fields.Present != 0;

        /// <summary>A bit for each button that is held.</summary>
        public uint Buttons => Fields.Buttons;

        /// <summary>A bit for each button with a press in this tick.</summary>
        public uint Pressed => Fields.Pressed;

        /// <summary>A point or a direction, as the game likes.</summary>
        public Point Aim => Fields.Aim;

        /// <summary>Up to 16 bytes.</summary>
        public Results<byte> InputData => lease.List<byte>(Fields.InputData, Fields.InputDataSize);

        /// <summary>16 values, from -1 to 1.</summary>
        public Results<float> Controls => lease.List<float>(Fields.Controls, ControlCount);

        private ref readonly NativePlayer Fields => ref lease.At<NativePlayer>(offset);

        /// <summary>Whether a button, from 0 to 15, is down.</summary>
        public bool IsHeld(int button) => (Buttons & Bit(button)) != 0;

        /// <summary>True on exactly one tick for each press.</summary>
        public bool WasPressed(int button) => (Pressed & Bit(button)) != 0;

        internal static unsafe Results<PlayerState> List(Arena arena, NativePlayer* items, nuint count) =>
            arena.List(items, count, (into, item) => Keep(into, item), (lease, at) => new PlayerState(lease, at));

        private static uint Bit(int button) => (uint)button < ButtonCount
            ? 1u << button
            : throw new ArgumentOutOfRangeException(nameof(button), button, "Buttons are numbered from 0 to 15.");

        private static NativePlayer Keep(Arena arena, NativePlayer player)
        {
            player.Name = arena.KeepText(player.Name);
            player.InputData = arena.Keep<byte>(player.InputData, player.InputDataSize);
            player.Controls = arena.Keep<float>(player.Controls, ControlCount);
            return player;
        }
    }
}
