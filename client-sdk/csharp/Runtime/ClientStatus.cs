#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>How far a client has got.</summary>
    public enum Phase
    {
        /// <summary>Dialling, at first or after a lost connection.</summary>
        Connecting,

        /// <summary>Receiving a snapshot.</summary>
        Loading,

        /// <summary>Running the ticks since the snapshot.</summary>
        CatchingUp,

        /// <summary>Level with the room.</summary>
        Live,

        /// <summary>It has left or given up, for good.</summary>
        Closed,
    }

    /// <summary>What makes a room step.</summary>
    public enum Pacing
    {
        /// <summary>The clock.</summary>
        RealTime,

        /// <summary>Every player's input.</summary>
        Lockstep,

        /// <summary>An admin.</summary>
        Stepped,
    }

    /// <summary>Whether a room is stepping.</summary>
    public enum RoomState
    {
        /// <summary>It is.</summary>
        Running,

        /// <summary>By an admin, or because its rules failed.</summary>
        Paused,

        /// <summary>Its journal cannot be written.</summary>
        DiskFailed,

        /// <summary>It has stopped with an error.</summary>
        Failed,
    }

    /// <summary>A client at one moment. Its texts expire with the next poll.</summary>
    public readonly struct ClientStatus
    {
        private readonly NativeStatus status;
        private readonly Lease lease;

        internal ClientStatus(Arena arena, NativeStatus given)
        {
            lease = arena.Begin();
            given.RoomMessage = arena.KeepText(given.RoomMessage);
            given.JournalFailure = arena.KeepText(given.JournalFailure);
            given.RulesError = arena.KeepText(given.RulesError);
            status = given;
        }

        /// <summary>How far it has got.</summary>
        public Phase Phase => (Phase)status.Phase;

        /// <summary>Its player's number, once it has connected. A spectator's is 0.</summary>
        public uint Player => status.Player;

        /// <summary>The role that the server gave it.</summary>
        public Role Role => (Role)status.Role;

        /// <summary>The room's ticks in a second.</summary>
        public uint TickRate => status.TickRate;

        /// <summary>What makes the room step.</summary>
        public Pacing Pacing => (Pacing)status.Pacing;

        /// <summary>Whether the room is stepping.</summary>
        public RoomState RoomState => (RoomState)status.RoomState;

        /// <summary>From 0 to 1 while loading, and again while catching up.</summary>
        public double Progress => status.Progress;

        /// <summary>The last tick that a replica verified or a viewer saw.</summary>
        public ulong Tick => status.Tick;

        /// <summary>The latest tick that the server has mentioned.</summary>
        public ulong RoomTick => status.RoomTick;

        /// <summary>This tick and those before it will outlast a power cut on the server.</summary>
        public ulong DurableTick => status.DurableTick;

        /// <summary>Where a command submitted now is expected to apply.</summary>
        public ulong InputTick => status.InputTick;

        /// <summary>How far that is past what is shown.</summary>
        public ulong InputDelayTicks => status.InputDelayTicks;

        /// <summary>To the server and back.</summary>
        public TimeSpan RoundTrip => Native.FromMicros(status.RoundTripMicros);

        /// <summary>Commands that have no answer yet.</summary>
        public ulong QueuedCommands => status.QueuedCommands;

        /// <summary>The size of those commands.</summary>
        public ulong QueuedBytes => status.QueuedBytes;

        /// <summary>All that the server has sent.</summary>
        public ulong ReceivedBytes => status.ReceivedBytes;

        /// <summary>How often prediction has been corrected.</summary>
        public ulong Rollbacks => status.Rollbacks;

        /// <summary>How often the replica's hash has differed from the server's.</summary>
        public ulong Desyncs => status.Desyncs;

        /// <summary>Why the room is not running, or empty.</summary>
        public Utf8Text RoomMessage => lease.Text(status.RoomMessage);

        /// <summary>Why recording the journal stopped, or empty.</summary>
        public Utf8Text JournalFailure => lease.Text(status.JournalFailure);

        /// <summary>How the rules last failed in prediction, or empty.</summary>
        public Utf8Text RulesError => lease.Text(status.RulesError);

        /// <summary>Whether datagrams carry the connection's bytes too.</summary>
        public bool LaneInUse => status.LaneInUse != 0;
    }
}
