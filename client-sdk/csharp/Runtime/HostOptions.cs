#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>How much a line of a host's log matters.</summary>
    public enum LogSeverity
    {
        /// <summary>Detail.</summary>
        Debug,

        /// <summary>The course of things, and what rules log.</summary>
        Info,

        /// <summary>Something went wrong, and the host goes on.</summary>
        Warning,

        /// <summary>Something has stopped.</summary>
        Error,
    }

    /// <summary>
    /// Sees each command of a client, other than its input, and gives a reason to refuse it or else null.
    /// <paramref name="json"/> is <c>{"player": 1, "operations": [...]}</c>. It runs only in the room, so it may use
    /// secrets. If it throws, the command is refused.
    /// </summary>
    public delegate string? Veto(Utf8Text room, World world, uint player, Utf8Text json);

    /// <summary>What a room starts with.</summary>
    public class RoomOptions
    {
        /// <summary>The JSON text of a scene.</summary>
        public string? Scene { get; set; }

        /// <summary>Its file's name, for messages.</summary>
        public string? SceneName { get; set; }

        /// <summary>The source of Lua rules, which predicting clients are sent.</summary>
        public string? LuaRules { get; set; }

        /// <summary>Its file's name, for messages.</summary>
        public string? LuaRulesName { get; set; }

        /// <summary>A JSON object for the <c>start</c> of the Lua rules.</summary>
        public string? GameSettings { get; set; }

        /// <summary>Ticks in a second. 0 keeps the scene's.</summary>
        public uint TickRate { get; set; }

        /// <summary>What makes it step. An offline room keeps real time.</summary>
        public Pacing Pacing { get; set; }

        /// <summary>It starts paused.</summary>
        public bool Paused { get; set; }

        internal unsafe NativeRoomOptions ToRoom(Arguments arguments)
        {
            NativeRoomOptions room;
            Native.Check(Native.pawl_default_room_options(&room, Native.Size<NativeRoomOptions>()));
            room.Scene = arguments.Text(Scene);
            room.SceneName = arguments.Text(SceneName);
            room.Rules = arguments.Text(LuaRules);
            room.RulesName = arguments.Text(LuaRulesName);
            room.GameSettings = arguments.Text(GameSettings);
            room.TickRate = TickRate;
            room.Pacing = (int)Pacing;
            room.Paused = Native.Bool(Paused);
            return room;
        }
    }

    /// <summary>What an offline room and a server both take: their first room, and the game's callbacks.</summary>
    public abstract class HostOptions : RoomOptions
    {
        private protected HostOptions()
        {
        }

        /// <summary>Shared rules, in place of Lua rules. Give the same to each predicting client.</summary>
        public IRules? Rules { get; set; }

        /// <summary>Without one, players may do anything to what they own.</summary>
        public Veto? Veto { get; set; }

        /// <summary>Without one, a server logs to standard error and an offline room does not log.</summary>
        public Action<LogSeverity, string>? Log { get; set; }

        /// <summary>The least that is logged.</summary>
        public LogSeverity LogLevel { get; set; } = LogSeverity.Info;

        /// <summary>Gets what the rules, the veto or the log throw. The default writes to standard error.</summary>
        public Action<Exception> OnError { get; set; } = Callbacks.WriteToStandardError;

        internal Callbacks NewCallbacks() => new Callbacks(OnError) { Rules = Rules, Veto = Veto, Log = Log };
    }

    /// <summary>How to run an <see cref="OfflineRoom"/>.</summary>
    public sealed class OfflineOptions : HostOptions
    {
        /// <summary>A new file to record the room in, for a <see cref="Replay"/>.</summary>
        public string? JournalFile { get; set; }

        /// <summary>Time passes only by <see cref="OfflineRoom.Advance"/>.</summary>
        public bool ManualClock { get; set; }

        internal unsafe NativeOfflineOptions ToNative(Arguments arguments, Callbacks callbacks)
        {
            if (Pacing != Pacing.RealTime)
            {
                throw new PawlException(
                    ErrorCode.Invalid, "An offline room keeps real time. To step it, set Paused or ManualClock.");
            }
            NativeOfflineOptions options;
            Native.Check(Native.pawl_default_offline_options(&options, Native.Size<NativeOfflineOptions>()));
            options.Scene = arguments.Text(Scene);
            options.SceneName = arguments.Text(SceneName);
            options.GameSettings = arguments.Text(GameSettings);
            options.JournalFile = arguments.Text(JournalFile);
            options.Rules = arguments.Text(LuaRules);
            options.RulesName = arguments.Text(LuaRulesName);
            options.BeforeStep = callbacks.RulesEntry;
            options.Veto = callbacks.VetoEntry;
            options.Log = callbacks.LogEntry;
            options.BeforeStepContext = options.VetoContext = options.LogContext = callbacks.Context;
            options.LogLevel = (int)LogLevel;
            options.TickRate = TickRate;
            options.Paused = Native.Bool(Paused);
            options.ManualClock = Native.Bool(ManualClock);
            return options;
        }
    }

    /// <summary>
    /// How to run a <see cref="Server"/>. Its scene becomes the room "main", unless the data folder has one. With no
    /// scene, it makes no room. What is left null takes the library's default.
    /// </summary>
    public sealed class ServerOptions : HostOptions
    {
        /// <summary>
        /// Where both ports listen. The default is 127.0.0.1, and any but loopback needs <see cref="Secret"/> or
        /// <see cref="Insecure"/>.
        /// </summary>
        public string? Host { get; set; }

        /// <summary>For clients. The default is 7400, and 0 picks a free one.</summary>
        public ushort? Port { get; set; }

        /// <summary>For the admin API and the viewer. The default is 7401, and 0 picks a free one.</summary>
        public ushort? HttpPort { get; set; }

        /// <summary>Holds each room's journal. Every room in it is resumed. The default is "pawl-data".</summary>
        public string? DataFolder { get; set; }

        /// <summary>At least 32 bytes. Clients then need tickets; without it, any may be an admin.</summary>
        public string? Secret { get; set; }

        /// <summary>For the admin API. The default is the secret.</summary>
        public string? AdminToken { get; set; }

        /// <summary>The path of a PEM file. With it, both ports speak only TLS.</summary>
        public string? TlsCertificate { get; set; }

        /// <summary>The path of its key.</summary>
        public string? TlsKey { get; set; }

        /// <summary>Web pages that may connect, with spaces between, or "*".</summary>
        public string? AllowedOrigins { get; set; }

        /// <summary>Allows a host other than loopback with no secret.</summary>
        public bool Insecure { get; set; }

        /// <summary>Whether to open a UDP port for datagram lanes.</summary>
        public bool UseLane { get; set; } = true;

        /// <summary>The room threads. The default is twice the processors.</summary>
        public uint? Threads { get; set; }

        /// <summary>The default is 2,048.</summary>
        public uint? MaxRooms { get; set; }

        /// <summary>The default is 4,096.</summary>
        public uint? MaxConnections { get; set; }

        /// <summary>Closes a room that has had no client for this long. The default is never.</summary>
        public TimeSpan? CloseEmptyAfter { get; set; }

        internal unsafe NativeServerOptions ToNative(Arguments arguments, Callbacks callbacks)
        {
            NativeServerOptions options;
            Native.Check(Native.pawl_default_server_options(&options, Native.Size<NativeServerOptions>()));
            options.Scene = arguments.Text(Scene);
            options.SceneName = arguments.Text(SceneName);
            options.GameSettings = arguments.Text(GameSettings);
            options.Host = arguments.Text(Host);
            options.DataFolder = arguments.Text(DataFolder);
            options.Secret = arguments.Text(Secret);
            options.AdminToken = arguments.Text(AdminToken);
            options.TlsCertificate = arguments.Text(TlsCertificate);
            options.TlsKey = arguments.Text(TlsKey);
            options.AllowedOrigins = arguments.Text(AllowedOrigins);
            options.Rules = arguments.Text(LuaRules);
            options.RulesName = arguments.Text(LuaRulesName);
            options.BeforeStep = callbacks.RulesEntry;
            options.Veto = callbacks.VetoEntry;
            options.Log = callbacks.LogEntry;
            options.BeforeStepContext = options.VetoContext = options.LogContext = callbacks.Context;
            options.LogLevel = (int)LogLevel;
            options.Pacing = (int)Pacing;
            options.NoLane = Native.Bool(!UseLane);
            options.TickRate = TickRate;
            options.Paused = Native.Bool(Paused);
            options.Insecure = Native.Bool(Insecure);
            options.Port = Port ?? options.Port;
            options.HttpPort = HttpPort ?? options.HttpPort;
            options.Threads = Threads ?? options.Threads;
            options.MaxRooms = MaxRooms ?? options.MaxRooms;
            options.MaxConnections = MaxConnections ?? options.MaxConnections;
            if (CloseEmptyAfter is TimeSpan after)
            {
                options.CloseEmptyMillis = checked((uint)Math.Ceiling(after.TotalMilliseconds));
            }
            return options;
        }
    }
}
