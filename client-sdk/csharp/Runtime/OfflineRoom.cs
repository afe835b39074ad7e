#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// A real room in the game's own process, with no socket and no thread. Its clients are ordinary ones, so a game's
    /// code is the same online and off. Polling any of them runs the room up to the present.
    /// </summary>
    public sealed unsafe class OfflineRoom : IDisposable
    {
        private readonly Gate gate = new Gate();
        private readonly Arena arena = new Arena();
        private readonly Handle handle;

        /// <summary>Starts the room. The options are copied.</summary>
        public OfflineRoom(OfflineOptions? options = null)
        {
            PawlLibrary.EnsureLoaded();
            options ??= new OfflineOptions();
            Callbacks callbacks = options.NewCallbacks();
            nint room;
            try
            {
                using var arguments = Arguments.Begin();
                NativeOfflineOptions given = options.ToNative(arguments, callbacks);
                Native.Check(Native.pawl_offline_create(&given, Native.Size<NativeOfflineOptions>(), &room));
            }
            catch
            {
                callbacks.Dispose();
                throw;
            }
            handle = new Handle(nameof(OfflineRoom), room, Native.pawl_offline_destroy, gate, callbacks);
        }

        /// <summary>How it is doing now.</summary>
        public RoomStatus Status
        {
            get
            {
                using Pin room = handle.Pin();
                NativeRoomStatus status;
                Native.Check(Native.pawl_offline_status(room, &status, Native.Size<NativeRoomStatus>()));
                return new RoomStatus("main", status);
            }
        }

        /// <summary>
        /// Adds a client, for one player at this screen. It joins within its first poll, and keeps the room from being
        /// collected.
        /// </summary>
        public Client Join(ClientOptions? options = null)
        {
            using Pin pin = handle.Pin();
            nint room = pin;
            return new Client(options, this, gate, (_, given, client) =>
                Native.pawl_offline_join(room, given, Native.Size<NativeOptions>(), client));
        }

        /// <summary>
        /// Time that is spent paused is not made up for. Resuming also restarts rules that have failed.
        /// </summary>
        public void SetPaused(bool paused)
        {
            using Pin room = handle.Pin();
            Native.Check(Native.pawl_offline_set_paused(room, Native.Bool(paused)));
        }

        /// <summary>Takes up to 1,000,000 ticks of a paused room at once.</summary>
        public void Step(uint ticks = 1)
        {
            using Pin room = handle.Pin();
            Native.Check(Native.pawl_offline_step(room, ticks));
        }

        /// <summary>
        /// Lets up to 10 seconds pass, with <see cref="OfflineOptions.ManualClock"/>. Call it before polling.
        /// </summary>
        public void Advance(TimeSpan time)
        {
            using Pin room = handle.Pin();
            Native.Check(Native.pawl_offline_advance(room, Native.Micros(time)));
        }

        /// <summary>Replaces the Lua rules. Empty text removes them. If they do not load, the old ones stay.</summary>
        public void SetLuaRules(string source, string? name = null)
        {
            using Pin room = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_offline_set_rules(room, arguments.Text(source), arguments.TextOrNull(name)));
        }

        /// <summary>Queues a copy of the batch as a command of the host's, and gives the number of its reply.</summary>
        public ulong Submit(Batch batch, ulong? tick = null)
        {
            using Pin room = handle.Pin();
            using Pin operations = Batch.Pin(batch);
            ulong command;
            Native.Check(Native.pawl_offline_submit(room, operations, tick ?? Native.NextTick, &command));
            return command;
        }

        /// <summary>The replies that have come since the last call. They last until the next.</summary>
        public Results<Notice> TakeReplies()
        {
            using Pin room = handle.Pin();
            arena.Expire();
            NativeNotice* replies;
            nuint count;
            Native.Check(Native.pawl_offline_replies(room, Native.Size<NativeNotice>(), &replies, &count));
            return Notice.List(arena, replies, count);
        }

        /// <summary>
        /// Lends the room's own world to <paramref name="read"/>, and gives what that returns or throws.
        /// </summary>
        public T Read<T>(Func<World, T> read)
        {
            using Pin pin = handle.Pin();
            nint room = pin;
            return Callbacks.ReadWorld(read, context => Native.pawl_offline_read(room, Callbacks.ReadEntry, context));
        }

        /// <summary>Ends the journal and frees the room. Its clients are disconnected at their next polls.</summary>
        public void Dispose()
        {
            handle.Dispose();
            arena.Expire();
        }
    }
}
