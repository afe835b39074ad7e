#nullable enable
using System;
using System.Collections.Generic;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// The server of <c>pawl serve</c>, in this process, on Linux. It runs on threads of its own, which also
    /// run its callbacks, several at once. Any thread may use it, but its callbacks may not. A null room is "main".
    /// It serves until it is stopped or disposed, even if nothing refers to it.
    /// </summary>
    public sealed unsafe class Server : IDisposable
    {
        private readonly Handle handle;
        private readonly Callbacks callbacks;

        /// <summary>Locks the data folder, resumes its rooms and starts serving. The options are copied.</summary>
        /// <exception cref="PawlLibraryException">pawl_server_c is missing, or of another build.</exception>
        public Server(ServerOptions? options = null)
        {
            PawlLibrary.EnsureServerLoaded();
            options ??= new ServerOptions();
            callbacks = options.NewCallbacks();
            nint server;
            try
            {
                using var arguments = Arguments.Begin();
                NativeServerOptions given = options.ToNative(arguments, callbacks);
                PawlLibrary.CheckServerStart(
                    Native.pawl_server_create(&given, Native.Size<NativeServerOptions>(), &server));
            }
            catch
            {
                callbacks.Dispose();
                throw;
            }
            handle = new Handle(nameof(Server), server, Native.pawl_server_destroy, null, callbacks);
            // Its players use it, even if the game never does again.
            callbacks.Root = this;
            uint port, httpPort, lanePort;
            Native.Check(Native.pawl_server_ports(server, &port, &httpPort, &lanePort));
            (Port, HttpPort, LanePort) = ((ushort)port, (ushort)httpPort, (ushort)lanePort);
        }

        /// <summary>The port for clients.</summary>
        public ushort Port { get; }

        /// <summary>The port of the admin API and the viewer.</summary>
        public ushort HttpPort { get; }

        /// <summary>The UDP port for datagram lanes, or 0.</summary>
        public ushort LanePort { get; }

        /// <summary>Signs a ticket for the servers that have this secret. It needs no running server.</summary>
        /// <param name="secret">That of <see cref="ServerOptions.Secret"/>.</param>
        /// <param name="player">Only a spectator may have no name.</param>
        /// <param name="room">The default is "main".</param>
        /// <param name="role">The highest that the client may take.</param>
        /// <param name="team">0 is no team.</param>
        /// <param name="validFor">From 1 second to 10 years. The default is an hour.</param>
        public static string SignTicket(
            string secret, string? player, string? room = null, Role role = Role.Player, uint team = 0,
            TimeSpan? validFor = null)
        {
            PawlLibrary.EnsureServerLoaded();
            using var arguments = Arguments.Begin();
            NativeTicketOptions options;
            Native.Check(Native.pawl_default_ticket_options(&options, Native.Size<NativeTicketOptions>()));
            options.Room = arguments.Text(room);
            options.Player = arguments.Text(player);
            options.Role = (int)role;
            options.Team = team;
            if (validFor is TimeSpan time) options.ValidSeconds = (long)time.TotalSeconds;
            nint ticket;
            Native.Check(
                Native.pawl_sign_ticket(arguments.Text(secret), &options, Native.Size<NativeTicketOptions>(), &ticket));
            return Native.String(ticket);
        }

        /// <summary>Opens a room. Its name is 1 to 64 letters, digits, hyphens and underscores.</summary>
        public void CreateRoom(string room, RoomOptions? options = null)
        {
            if (options is HostOptions)
            {
                throw new ArgumentException("A further room takes plain RoomOptions.", nameof(options));
            }
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            NativeRoomOptions given = (options ?? new RoomOptions()).ToRoom(arguments);
            Native.Check(
                Native.pawl_server_create_room(server, arguments.Text(room), &given, Native.Size<NativeRoomOptions>()));
        }

        /// <summary>
        /// Closes a room. Its journal moves to <c>.closed</c> in the data folder, or with <paramref name="purge"/> is
        /// deleted.
        /// </summary>
        public void CloseRoom(string room, bool purge = false)
        {
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_server_close_room(server, arguments.Text(room), Native.Bool(purge)));
        }

        /// <summary>Every room, by name.</summary>
        public IReadOnlyList<RoomStatus> Rooms()
        {
            using Pin server = handle.Pin();
            NativeRoomStatus* items;
            nuint count;
            Native.Check(Native.pawl_server_rooms(server, Native.Size<NativeRoomStatus>(), &items, &count));
            var rooms = new RoomStatus[(int)count];
            for (int i = 0; i < rooms.Length; i++) rooms[i] = new RoomStatus(Native.String(items[i].Name), items[i]);
            return rooms;
        }

        /// <summary>How a room is doing now.</summary>
        public RoomStatus Status(string? room = null)
        {
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            NativeRoomStatus status;
            Native.Check(Native.pawl_server_status(
                server, arguments.TextOrNull(room), &status, Native.Size<NativeRoomStatus>()));
            return new RoomStatus(Native.String(status.Name), status);
        }

        /// <summary>
        /// Lends a copy of a room's world to <paramref name="read"/>, on this thread, and gives what that returns or
        /// throws.
        /// </summary>
        public T Read<T>(Func<World, T> read, string? room = null)
        {
            using Pin pin = handle.Pin();
            using var arguments = Arguments.Begin();
            nint server = pin;
            nint name = arguments.TextOrNull(room);
            return Callbacks.ReadWorld(
                read, context => Native.pawl_server_read(server, name, Callbacks.ReadEntry, context));
        }

        /// <summary>Pauses or resumes a room. Resuming also restarts rules that have failed.</summary>
        public void SetPaused(bool paused, string? room = null)
        {
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_server_set_paused(server, arguments.TextOrNull(room), Native.Bool(paused)));
        }

        /// <summary>
        /// Takes up to 1,000,000 ticks of a paused or stepped room. It returns once they are in the journal.
        /// </summary>
        public void Step(uint ticks = 1, string? room = null)
        {
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_server_step(server, arguments.TextOrNull(room), ticks));
        }

        /// <summary>
        /// Replaces a room's Lua rules. Empty text removes them. If they do not load, the old ones stay.
        /// </summary>
        public void SetLuaRules(string source, string? name = null, string? room = null)
        {
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_server_set_rules(
                server, arguments.TextOrNull(room), arguments.Text(source), arguments.TextOrNull(name)));
        }

        /// <summary>Disconnects the player of this name. A ban refuses every later ticket for the name.</summary>
        public void Kick(string player, string? reason = null, bool ban = false, string? room = null)
        {
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_server_kick(
                server, arguments.TextOrNull(room), arguments.Text(player), arguments.TextOrNull(reason),
                Native.Bool(ban)));
        }

        /// <summary>Queues a copy of the batch as a command of the host's, and gives the number of its reply.</summary>
        public ulong Submit(Batch batch, ulong? tick = null, string? room = null)
        {
            using Pin server = handle.Pin();
            using var arguments = Arguments.Begin();
            using Pin operations = Batch.Pin(batch);
            ulong command;
            Native.Check(Native.pawl_server_submit(
                server, arguments.TextOrNull(room), operations, tick ?? Native.NextTick, &command));
            return command;
        }

        /// <summary>The replies that have come from all rooms since the last call. They do not expire.</summary>
        public Results<Notice> TakeReplies()
        {
            using Pin server = handle.Pin();
            NativeNotice* replies;
            nuint count;
            Native.Check(Native.pawl_server_replies(server, Native.Size<NativeNotice>(), &replies, &count));
            return count == 0 ? default : Notice.List(new Arena(), replies, count);
        }

        /// <summary>Finishes each room's tick, syncs its journal and says goodbye to its clients.</summary>
        /// <exception cref="PawlException">A journal could not be synced, or a room is stuck.</exception>
        public void Stop()
        {
            using Pin server = handle.Pin();
            Native.Check(Native.pawl_server_stop(server));
        }

        /// <summary>
        /// Waits for other threads' calls, stops it if need be, and waits for its threads. Within
        /// <see cref="Read{T}"/>, that is put off until the read ends. Call <see cref="Stop"/> first to hear of a
        /// failure.
        /// </summary>
        /// <exception cref="InvalidOperationException">It was called from one of the server's callbacks.</exception>
        public void Dispose()
        {
            if (callbacks.RunningOnThisThread)
            {
                throw new InvalidOperationException("A server cannot be disposed by its own callback.");
            }
            handle.Dispose();
        }
    }
}
