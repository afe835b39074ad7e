#nullable enable
using Pawl.Interop;

namespace Pawl
{
    /// <summary>A hosted room at one moment. It is a copy, and does not expire.</summary>
    public readonly struct RoomStatus
    {
        /// <summary>A host keeps this many replies that have not been taken, and then drops the oldest.</summary>
        public const int MaxHostReplies = 4096;

        internal RoomStatus(string name, in NativeRoomStatus status)
        {
            Name = name;
            Message = Native.String(status.Message);
            Result = Native.String(status.Result);
            JournalFailure = Native.String(status.JournalFailure);
            Tick = status.Tick;
            Hash = status.Hash;
            State = (RoomState)status.State;
            Pacing = (Pacing)status.Pacing;
            TickRate = status.TickRate;
            Clients = status.Clients;
        }

        /// <summary>The room's name.</summary>
        public string Name { get; }

        /// <summary>Why it is not running, such as how its rules failed, or empty.</summary>
        public string Message { get; }

        /// <summary>Once the rules have finished the match, its result as JSON. Empty until then.</summary>
        public string Result { get; }

        /// <summary>Why an offline room stopped recording, or empty.</summary>
        public string JournalFailure { get; }

        /// <summary>The last tick that its clients were told of.</summary>
        public ulong Tick { get; }

        /// <summary>The world's hash at that tick.</summary>
        public ulong Hash { get; }

        /// <summary>Whether it is stepping.</summary>
        public RoomState State { get; }

        /// <summary>What makes it step.</summary>
        public Pacing Pacing { get; }

        /// <summary>Ticks in a second.</summary>
        public uint TickRate { get; }

        /// <summary>How many are connected.</summary>
        public uint Clients { get; }
    }
}
