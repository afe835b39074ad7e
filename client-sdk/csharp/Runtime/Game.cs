#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// A game's shared rules. Give the same class to a <see cref="Server"/> or an <see cref="OfflineRoom"/> and to each
    /// predicting <see cref="Client"/>, or to a <see cref="LocalWorld"/>.
    /// </summary>
    public interface IRules
    {
        /// <summary>
        /// Runs before each step, once the players' input has applied. It must keep no state outside the world: a
        /// client runs a tick again after each correction, and a server's rooms call it at once from several threads.
        /// An exception pauses a room, and costs a client its prediction of the rules.
        /// </summary>
        void BeforeStep(Game game);
    }

    /// <summary>What came of a command of the rules.</summary>
    public readonly ref struct Outcome
    {
        internal Outcome(ErrorCode code, Utf8Text message, Results<Id> created)
        {
            Code = code;
            Message = message;
            Created = created;
        }

        /// <summary>Whether the world took it.</summary>
        public bool Applied => Code == ErrorCode.Ok;

        /// <summary>Why the world refused it.</summary>
        public ErrorCode Code { get; }

        /// <summary>The same, for people.</summary>
        public Utf8Text Message { get; }

        /// <summary>The ids of all that it made, in order.</summary>
        public Results<Id> Created { get; }
    }

    /// <summary>One tick, as the rules see it. It and all that it returns can be used only within that call.</summary>
    [System.Diagnostics.CodeAnalysis.SuppressMessage("Design", "CA1001", Justification = "Its lender frees it.")]
    public sealed unsafe class Game
    {
        private nint pointer;
        private Batch? batch;

        internal Game()
        {
        }

        /// <summary>It has this tick's input applied, and all that the rules have issued.</summary>
        public World World { get; } = new World(null, 0, new Arena());

        /// <summary>The world's tick, before the step.</summary>
        public ulong Tick { get; private set; }

        private Arena Arena => World.Arena;

        /// <summary>The events of the last step.</summary>
        public Results<Notice> Events()
        {
            using Pin game = Pin();
            NativeNotice* events;
            nuint count;
            Native.Check(Native.pawl_game_events(game, Native.Size<NativeNotice>(), &events, &count));
            return Notice.List(Arena, events, count);
        }

        /// <summary>The messages that were posted in this tick.</summary>
        public Results<Notice> Messages()
        {
            using Pin game = Pin();
            NativeNotice* messages;
            nuint count;
            Native.Check(Native.pawl_game_messages(game, Native.Size<NativeNotice>(), &messages, &count));
            return Notice.List(Arena, messages, count);
        }

        /// <summary>
        /// Empties and gives this game's own batch, which no other room is using. Do not keep it. Disposing it does
        /// nothing.
        /// </summary>
        public Batch BeginBatch()
        {
            using Pin game = Pin();
            return (batch ??= new Batch { Lent = true }).Clear();
        }

        /// <summary>
        /// Applies a batch at once, as the host, whole or not at all. A refusal is an outcome, and does not throw.
        /// </summary>
        public Outcome Apply(Batch commands)
        {
            using Pin game = Pin();
            using Pin operations = Batch.Pin(commands);
            Id* created;
            nuint count;
            ErrorCode code = Native.pawl_game_apply(game, operations, &created, &count);
            return code == ErrorCode.Ok
                ? new Outcome(code, default, Arena.List(created, count))
                : new Outcome(code, Arena.Text(Native.pawl_last_error()), default);
        }

        /// <summary>The next spawn id of a player, or of the host, which is 0. It is the same on the server.</summary>
        public Id NewId(uint owner = 0)
        {
            using Pin game = Pin();
            Id id;
            Native.Check(Native.pawl_game_new_id(game, owner, &id));
            return id;
        }

        /// <summary>
        /// From 0 up to 1. The stream follows from the world's seed and the tick, so it is the same on the server.
        /// </summary>
        public double Random()
        {
            using Pin game = Pin();
            double number;
            Native.Check(Native.pawl_game_random(game, &number));
            return number;
        }

        /// <summary>A line for the server's log. A tick keeps its first 16.</summary>
        public void Log(ReadOnlySpan<char> line)
        {
            using Pin game = Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_game_log(game, arguments.Text(line)));
        }

        /// <summary>
        /// Ends a player's visit, or with <paramref name="ban"/> all their visits. Prediction ignores it.
        /// </summary>
        public void Kick(uint player, ReadOnlySpan<char> reason = default, bool ban = false)
        {
            using Pin game = Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_game_kick(game, player, arguments.Text(reason), Native.Bool(ban)));
        }

        /// <summary>
        /// Makes this tick the match's last, with a result in JSON of at most 64 KiB. Prediction ignores it.
        /// </summary>
        public void Finish(ReadOnlySpan<char> resultJson)
        {
            using Pin game = Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_game_finish(game, arguments.Text(resultJson)));
        }

        internal void Lend(nint game, nint world, ulong tick)
        {
            pointer = game;
            Tick = tick;
            World.Lend(world);
        }

        internal void Free() => batch?.Free();

        private Pin Pin()
        {
            // The game is lent for as long as its world is.
            using Pin world = World.Pin();
            return new Pin(null, pointer);
        }
    }
}
