#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// A world of your own, which you step, save and roll back with no server. What it returns lasts until it is next
    /// advanced or restored.
    /// </summary>
    public sealed unsafe class LocalWorld : World, IDisposable
    {
        private readonly Handle handle;
        private readonly Callbacks callbacks;
        private readonly RulesFailure failure;

        /// <summary>Makes a world from the JSON text of a scene, or an empty one.</summary>
        public LocalWorld(string? scene = null)
            : this(Own(Create(scene)))
        {
        }

        private LocalWorld((nint Pointer, Handle Handle, Callbacks Callbacks, RulesFailure Failure) parts)
            : base(parts.Handle, parts.Pointer, new Arena()) => (_, handle, callbacks, failure) = parts;

        /// <summary>
        /// The rules that run once in each <see cref="Advance"/>. Setting them, even to null, removes any Lua rules.
        /// </summary>
        public IRules? Rules
        {
            get => callbacks.Rules;
            set
            {
                using Pin world = handle.Pin();
                nint entry = value == null ? 0 : Callbacks.RulesPointer;
                Native.Check(Native.pawl_world_set_rules(world, entry, callbacks.Context));
                callbacks.Rules = value;
            }
        }

        /// <summary>
        /// Loads the text of a Lua file, in place of <see cref="Rules"/>. At tick 0 its <c>start</c> is called at once,
        /// with <paramref name="settingsJson"/>. <paramref name="name"/> is for its errors.
        /// </summary>
        public void SetLuaRules(string source, string? name = null, string? settingsJson = null)
        {
            using Pin world = handle.Pin();
            using var arguments = Arguments.Begin();
            Native.Check(Native.pawl_world_set_lua_rules(
                world, arguments.Text(source), arguments.TextOrNull(name), arguments.TextOrNull(settingsJson)));
            callbacks.Rules = null;
        }

        /// <summary>
        /// Queues a copy of the batch for the next tick, with the rights of <paramref name="player"/>, or of the host.
        /// It gives the number that its reply will carry.
        /// </summary>
        public ulong Queue(Batch batch, uint player = 0)
        {
            using Pin world = Pin();
            using Pin operations = Batch.Pin(batch);
            ulong command;
            Native.Check(Native.pawl_world_queue(world, operations, player, &command));
            return command;
        }

        /// <summary>
        /// For a definition that <paramref name="player"/> will send. Use ids in order, and by the next advance.
        /// </summary>
        public Id NewId(uint player = 0)
        {
            using Pin world = Pin();
            Id id;
            Native.Check(Native.pawl_world_new_id(world, player, &id));
            return id;
        }

        /// <summary>Adds a player at the next tick, and gives their number.</summary>
        public uint Join(string? name = null, uint team = 0)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            uint player;
            Native.Check(Native.pawl_world_join(world, arguments.TextOrNull(name), team, &player));
            return player;
        }

        /// <summary>Makes a player leave at the next tick. What they own stays theirs.</summary>
        public void Leave(uint player)
        {
            using Pin world = Pin();
            Native.Check(Native.pawl_world_leave(world, player));
        }

        /// <summary>
        /// Sets a player's whole input. Call it on every tick, since input that is not renewed goes neutral.
        /// </summary>
        /// <param name="player">Whose it is.</param>
        /// <param name="controls">The first of the 16 controls, each from -1 to 1. The rest are 0.</param>
        /// <param name="buttons">A bit for each button that is held. Going down is a press.</param>
        /// <param name="aim">A point or a direction, as the game likes.</param>
        /// <param name="data">At most 16 bytes.</param>
        /// <param name="presses">A bit for each button that went down and up again since the last call.</param>
        public void SetInput(
            uint player, ReadOnlySpan<float> controls, uint buttons = 0, Point aim = default,
            ReadOnlySpan<byte> data = default, uint presses = 0)
        {
            using Pin world = Pin();
            using var arguments = Arguments.Begin();
            var input = new NativeInput
            {
                Controls = arguments.Copy(controls),
                ControlCount = (nuint)controls.Length,
                Data = arguments.Copy(data),
                DataSize = (nuint)data.Length,
                Aim = aim,
                Buttons = buttons,
                Presses = presses,
            };
            Native.Check(Native.pawl_world_set_input(world, player, &input, Native.Size<NativeInput>()));
        }

        /// <summary>Applies the queue, runs the rules and takes one step.</summary>
        /// <exception cref="PawlException">
        /// The rules failed, and what C# rules threw is inside. The step was still taken, with what they had issued.
        /// </exception>
        public void Advance()
        {
            using Pin world = Pin();
            Arena.Expire();
            failure.Thrown = null;
            ErrorCode code = Native.pawl_world_advance(world);
            if (code != ErrorCode.Ok) throw new PawlException(code, Native.LastError, failure.Thrown);
        }

        /// <summary>What the last step gave: replies, then changes, messages and events.</summary>
        public Results<Notice> Notices() => LastNotices();

        /// <summary>
        /// From the rules' last run: what they logged and had refused, a line for each; and the JSON with which they
        /// finished the match, or empty text.
        /// </summary>
        public (Utf8Text Log, Utf8Text Result) RulesOutput()
        {
            using Pin world = Pin();
            nint log, result;
            Native.Check(Native.pawl_world_rules_output(world, &log, &result));
            Lease lease = Arena.Begin();
            return (lease.Text(Arena.KeepText(log)), lease.Text(Arena.KeepText(result)));
        }

        /// <summary>Takes the state of a checkpoint, of any world. It keeps the rules and empties the queue.</summary>
        public void Restore(Checkpoint checkpoint)
        {
            using Pin world = Pin();
            using Pin copy = Checkpoint.Pin(checkpoint);
            Native.Check(Native.pawl_world_restore_checkpoint(world, copy));
            Arena.Expire();
        }

        /// <summary>
        /// The same from the bytes of <see cref="World.Save()"/> or a snapshot file. If they are damaged, it stays as
        /// it was.
        /// </summary>
        public void Restore(ReadOnlySpan<byte> saved)
        {
            using Pin world = Pin();
            // An empty span is fixed as null, and an empty file would then be blamed on a pointer.
            ReadOnlySpan<byte> source = saved.IsEmpty ? stackalloc byte[1] : saved;
            fixed (byte* bytes = source) Native.Check(Native.pawl_world_restore(world, bytes, (nuint)saved.Length));
            Arena.Expire();
        }

        /// <summary>Frees it.</summary>
        public void Dispose()
        {
            handle.Dispose();
            Arena.Expire();
        }

        internal static LocalWorld Adopt(nint clone, IRules? rules)
        {
            var world = new LocalWorld(Own(clone));
            // The clone was given the original's context, which is freed with the original.
            if (rules != null) world.Rules = rules;
            return world;
        }

        private static nint Create(string? scene)
        {
            PawlLibrary.EnsureLoaded();
            using var arguments = Arguments.Begin();
            nint world;
            Native.Check(Native.pawl_world_create(arguments.TextOrNull(scene), &world));
            return world;
        }

        private static (nint, Handle, Callbacks, RulesFailure) Own(nint world)
        {
            var failure = new RulesFailure();
            var callbacks = new Callbacks(exception => failure.Thrown = exception);
            var handle = new Handle(nameof(LocalWorld), world, Native.pawl_world_destroy, new Gate(), callbacks);
            return (world, handle, callbacks, failure);
        }

        // Apart from the world, so that the callbacks' GCHandle does not keep a forgotten world alive.
        private sealed class RulesFailure
        {
            public Exception? Thrown { get; set; }
        }
    }
}
