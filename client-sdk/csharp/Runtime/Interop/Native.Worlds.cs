#nullable enable
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    // The functions of worlds.h and replays.h.
    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_create(nint scene, nint* world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_clone(nint world, nint* copy);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_destroy(nint world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_set_rules(nint world, nint beforeStep, nint context);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_set_lua_rules(nint world, nint source, nint name, nint settings);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_queue(nint world, nint batch, uint player, ulong* command);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_new_id(nint world, uint player, Id* id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_join(nint world, nint name, uint team, uint* player);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_leave(nint world, uint player);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_set_input(nint world, uint player, NativeInput* input, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_advance(nint world);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_notices(
            nint world, nuint itemSize, NativeNotice** notices, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_rules_output(nint world, nint* log, nint* result);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_checkpoint_create(nint* checkpoint);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_checkpoint_destroy(nint checkpoint);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_save_checkpoint(nint world, nint checkpoint);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_restore_checkpoint(nint world, nint checkpoint);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_save(nint world, byte** bytes, nuint* size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_restore(nint world, byte* bytes, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_open(nint path, nint* replay);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_open_bytes(byte* bytes, nuint size, nint* replay);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_destroy(nint replay);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_status(nint replay, NativeReplayInfo* info, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern nint pawl_replay_world(nint replay);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_step(nint replay, int* stepped);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_seek(nint replay, ulong tick);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_commands(nint replay, nint* json);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_replay_verify(nint replay, Verification* verification, nuint size);
    }
}
