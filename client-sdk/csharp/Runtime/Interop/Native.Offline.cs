#nullable enable
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    // The functions of offline.h.
    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_offline_options(NativeOfflineOptions* options, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_create(NativeOfflineOptions* options, nuint size, nint* room);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_destroy(nint room);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_join(nint room, NativeOptions* options, nuint size, nint* client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_set_paused(nint room, int paused);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_step(nint room, uint ticks);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_advance(nint room, long micros);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_set_rules(nint room, nint source, nint name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_submit(nint room, nint batch, ulong tick, ulong* command);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_replies(
            nint room, nuint itemSize, NativeNotice** replies, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_status(nint room, NativeRoomStatus* status, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_offline_read(nint room, nint read, nint context);
    }
}
