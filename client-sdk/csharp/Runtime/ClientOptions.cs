#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>What the server sends a client.</summary>
    public enum Feed
    {
        /// <summary>Only the replies to its commands.</summary>
        None,

        /// <summary>
        /// A snapshot, then each tick's commands and hash. The client runs the engine and checks every tick.
        /// </summary>
        Replica,

        /// <summary>Definitions, events and poses.</summary>
        Viewer,
    }

    /// <summary>
    /// Is told of each tick that a replica has verified. It may read and submit, but not poll or wait.
    /// </summary>
    public delegate void TickHandler(World confirmed, ulong tick, ulong hash);

    /// <summary>How a client connects and predicts. What is left null takes the library's default.</summary>
    public sealed class ClientOptions
    {
        /// <summary>The default is "main".</summary>
        public string? Room { get; set; }

        /// <summary>For a server with a secret.</summary>
        public string? Ticket { get; set; }

        /// <summary>A name to join under. The default is a guest.</summary>
        public string? Player { get; set; }

        /// <summary>0 is no team.</summary>
        public uint Team { get; set; }

        /// <summary>
        /// A server with no secret allows admins, so a game should ask for <see cref="Role.Player"/>.
        /// </summary>
        public Role Role { get; set; } = Role.Highest;

        /// <summary>What the server sends.</summary>
        public Feed Feed { get; set; } = Feed.Replica;

        /// <summary>For a viewer: JSON, as for <see cref="Client.SetView"/>.</summary>
        public string? View { get; set; }

        /// <summary>A new file for a replica to record its own journal in.</summary>
        public string? JournalFile { get; set; }

        /// <summary>Whether to use TLS. Either of the next two also turns it on.</summary>
        public bool Tls { get; set; }

        /// <summary>The certificates to trust. The default is the system's.</summary>
        public string? TlsCaFile { get; set; }

        /// <summary>The name that the certificate must have. The default is the host.</summary>
        public string? TlsServerName { get; set; }

        /// <summary>Whether to open a datagram lane beside TCP.</summary>
        public bool UseLane { get; set; } = true;

        /// <summary>How long to keep trying, which may be infinite. The default is 60 s, and zero never does.</summary>
        public TimeSpan? ReconnectFor { get; set; }

        /// <summary>From dialling to the welcome. The default is 10 s.</summary>
        public TimeSpan? ConnectTimeout { get; set; }

        /// <summary>Bounds unanswered commands. The default is 4,096.</summary>
        public ulong? MaxQueuedCommands { get; set; }

        /// <summary>Bounds their size. The default is 8 MiB.</summary>
        public ulong? MaxQueuedBytes { get; set; }

        /// <summary>Bounds the time that a poll spends catching up. The default is 32.</summary>
        public uint? MaxTicksPerPoll { get; set; }

        /// <summary>A replica that never draws can turn this off.</summary>
        public bool KeepPoses { get; set; } = true;

        /// <summary>In a lockstep room, whether each poll declares the input complete.</summary>
        public bool FinishInputOnPoll { get; set; } = true;

        /// <summary>From 1 to 20 rounds the aim to that many binary places, to save bytes.</summary>
        public uint AimFractionBits { get; set; }

        /// <summary>Whether ticks may come in batches after a second with no commands.</summary>
        public bool BatchIdleTicks { get; set; } = true;

        /// <summary>Whether to run ahead of the server. The options below are for it.</summary>
        public bool Predict { get; set; }

        /// <summary>
        /// The game's shared rules, in place of the room's Lua file. They need <see cref="Predict"/>.
        /// </summary>
        public IRules? Rules { get; set; }

        /// <summary>Whether to fetch and run the room's Lua rules.</summary>
        public bool RoomRules { get; set; } = true;

        /// <summary>Ticks to predict before delaying input. The default is 8.</summary>
        public uint? RollbackTicks { get; set; }

        /// <summary>The default is 0.</summary>
        public uint? MinInputDelayTicks { get; set; }

        /// <summary>The default is 4.</summary>
        public uint? MaxInputDelayTicks { get; set; }

        /// <summary>The default is 60.</summary>
        public uint? MaxPredictedTicks { get; set; }

        /// <summary>About how long a correction takes to fade. The default is 4.</summary>
        public float? SmoothingTicks { get; set; }

        /// <summary>A larger correction shows at once. The default is 3.</summary>
        public float? SnapMeters { get; set; }

        /// <summary>Called within a poll for each verified tick.</summary>
        public TickHandler? OnTick { get; set; }

        /// <summary>Gets what the rules or <see cref="OnTick"/> throw. The default writes to standard error.</summary>
        public Action<Exception> OnError { get; set; } = Callbacks.WriteToStandardError;

        internal unsafe NativeOptions ToNative(Arguments arguments, Callbacks callbacks)
        {
            NativeOptions options;
            Native.Check(Native.pawl_default_options(&options, Native.Size<NativeOptions>()));
            options.Room = arguments.Text(Room);
            options.Ticket = arguments.Text(Ticket);
            options.Player = arguments.Text(Player);
            options.Team = Team;
            options.Role = (int)Role;
            options.Feed = (int)Feed;
            options.View = arguments.Text(View);
            options.JournalFile = arguments.Text(JournalFile);
            options.Tls = Native.Bool(Tls);
            options.TlsCaFile = arguments.Text(TlsCaFile);
            options.TlsServerName = arguments.Text(TlsServerName);
            options.NoLane = Native.Bool(!UseLane);
            if (ReconnectFor is TimeSpan reconnectFor) options.ReconnectForMicros = Native.Micros(reconnectFor);
            if (ConnectTimeout is TimeSpan timeout) options.ConnectTimeoutMicros = Native.Micros(timeout);
            options.MaxQueuedCommands = MaxQueuedCommands ?? options.MaxQueuedCommands;
            options.MaxQueuedBytes = MaxQueuedBytes ?? options.MaxQueuedBytes;
            options.MaxTicksPerPoll = MaxTicksPerPoll ?? options.MaxTicksPerPoll;
            options.KeepPoses = Native.Bool(KeepPoses);
            options.FinishInputOnPoll = Native.Bool(FinishInputOnPoll);
            options.AimFractionBits = AimFractionBits;
            options.NoIdleBatches = Native.Bool(!BatchIdleTicks);
            options.Predict = Native.Bool(Predict);
            options.RoomRules = Native.Bool(RoomRules);
            options.RollbackTicks = RollbackTicks ?? options.RollbackTicks;
            options.MinInputDelayTicks = MinInputDelayTicks ?? options.MinInputDelayTicks;
            options.MaxInputDelayTicks = MaxInputDelayTicks ?? options.MaxInputDelayTicks;
            options.MaxPredictedTicks = MaxPredictedTicks ?? options.MaxPredictedTicks;
            options.SmoothingTicks = SmoothingTicks ?? options.SmoothingTicks;
            options.SnapMeters = SnapMeters ?? options.SnapMeters;
            options.OnTick = callbacks.TickEntry;
            options.BeforeStep = callbacks.RulesEntry;
            options.OnTickContext = options.BeforeStepContext = callbacks.Context;
            return options;
        }
    }
}
