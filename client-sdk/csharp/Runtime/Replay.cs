#nullable enable
using System;
using System.Runtime.InteropServices;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>Where a replay is. Its text expires as <see cref="Results{T}"/> do.</summary>
    public readonly struct ReplayStatus
    {
        private readonly NativeReplayInfo info;

        internal ReplayStatus(Arena arena, in NativeReplayInfo info)
        {
            this.info = info;
            Fault = arena.Text(info.Fault);
        }

        /// <summary>The first tick that the journal has.</summary>
        public ulong FirstTick => info.FirstTick;

        /// <summary>The last that could be read when it was opened.</summary>
        public ulong LastTick => info.LastTick;

        /// <summary>Where its world is now.</summary>
        public ulong Tick => info.Tick;

        /// <summary>Ticks in a second.</summary>
        public uint TickRate => info.TickRate;

        /// <summary>This part is of the library's simulation revision, so its hashes are checked.</summary>
        public bool Checkable => info.Checkable != 0;

        /// <summary>Why the journal ends early, or empty.</summary>
        public Utf8Text Fault { get; }
    }

    /// <summary>What simulating a whole journal found.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Verification
    {
        /// <summary>Those whose hash was right.</summary>
        public ulong CheckedTicks { get; }

        /// <summary>Those of another simulation revision, which cannot be checked.</summary>
        public ulong UncheckedTicks { get; }

        /// <summary>Where it stopped.</summary>
        public ulong Tick { get; }

        /// <summary>The journal's hash there.</summary>
        public ulong RecordedHash { get; }

        /// <summary>The simulation's hash there.</summary>
        public ulong ReplayedHash { get; }
    }

    /// <summary>
    /// Plays back a journal, with neither a server nor the game's rules. What it and its world return lasts until it
    /// next steps or seeks.
    /// </summary>
    public sealed unsafe class Replay : IDisposable
    {
        private readonly Handle handle;

        private Replay(nint replay)
        {
            handle = new Handle(nameof(Replay), replay, Native.pawl_replay_destroy, new Gate());
            World = new World(handle, Native.pawl_replay_world(replay), new Arena());
        }

        /// <summary>The world at the replay's present tick.</summary>
        public World World { get; }

        /// <summary>Where it is.</summary>
        public ReplayStatus Status
        {
            get
            {
                using Pin replay = handle.Pin();
                NativeReplayInfo info;
                Native.Check(Native.pawl_replay_status(replay, &info, Native.Size<NativeReplayInfo>()));
                return new ReplayStatus(World.Arena, info);
            }
        }

        /// <summary>Opens a journal file, or a room's folder of segments, at its first tick.</summary>
        public static Replay Open(string path)
        {
            PawlLibrary.EnsureLoaded();
            using var arguments = Arguments.Begin();
            nint replay;
            Native.Check(Native.pawl_replay_open(arguments.Text(path), &replay));
            return new Replay(replay);
        }

        /// <summary>The same from the contents of a journal file, which are copied.</summary>
        public static Replay FromBytes(ReadOnlySpan<byte> journal)
        {
            PawlLibrary.EnsureLoaded();
            nint replay;
            fixed (byte* bytes = journal)
            {
                Native.Check(Native.pawl_replay_open_bytes(bytes, (nuint)journal.Length, &replay));
            }
            return new Replay(replay);
        }

        /// <summary>Takes the next tick, or gives false at the end.</summary>
        /// <exception cref="PawlException">The journal is damaged, or the step gave a wrong hash.</exception>
        public bool Step()
        {
            using Pin replay = handle.Pin();
            World.Arena.Expire();
            int stepped;
            Native.Check(Native.pawl_replay_step(replay, &stepped));
            return stepped != 0;
        }

        /// <summary>Goes forward or back, to that tick or the nearest one before it. It checks no hashes.</summary>
        public void Seek(ulong tick)
        {
            using Pin replay = handle.Pin();
            World.Arena.Expire();
            Native.Check(Native.pawl_replay_seek(replay, tick));
        }

        /// <summary>What the last step gave, as a poll would.</summary>
        public Results<Notice> Notices() => World.LastNotices();

        /// <summary>What the last step applied, as a JSON array of <c>{"player": 1, "operations": [...]}</c>.</summary>
        public string Commands()
        {
            using Pin replay = handle.Pin();
            nint json;
            Native.Check(Native.pawl_replay_commands(replay, &json));
            return Native.String(json);
        }

        /// <summary>
        /// Simulates the whole journal, without moving the replay. At a wrong hash or damage it gives false, and
        /// <paramref name="failure"/> says why.
        /// </summary>
        public bool Verify(out Verification verification, out string failure)
        {
            using Pin replay = handle.Pin();
            Verification found = default;
            ErrorCode code = Native.pawl_replay_verify(replay, &found, Native.Size<Verification>());
            if (code != ErrorCode.Corrupt) Native.Check(code);
            verification = found;
            failure = code == ErrorCode.Ok ? "" : Native.LastError;
            return code == ErrorCode.Ok;
        }

        /// <summary>Frees it.</summary>
        public void Dispose()
        {
            handle.Dispose();
            World.Arena.Expire();
        }
    }
}
