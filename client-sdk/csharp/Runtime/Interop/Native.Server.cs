#nullable enable
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    // The functions of server.h.
    internal static unsafe partial class Native
    {
        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_server_options(NativeServerOptions* options, nuint size);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_create(NativeServerOptions* options, nuint size, nint* server);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_stop(nint server);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_destroy(nint server);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_ports(nint server, uint* port, uint* httpPort, uint* lanePort);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_room_options(NativeRoomOptions* options, nuint size);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_create_room(
            nint server, nint room, NativeRoomOptions* options, nuint size);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_close_room(nint server, nint room, int purge);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_rooms(
            nint server, nuint itemSize, NativeRoomStatus** rooms, nuint* count);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_status(nint server, nint room, NativeRoomStatus* status, nuint size);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_read(nint server, nint room, nint read, nint context);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_set_paused(nint server, nint room, int paused);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_step(nint server, nint room, uint ticks);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_set_rules(nint server, nint room, nint source, nint name);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_kick(nint server, nint room, nint player, nint reason, int ban);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_submit(
            nint server, nint room, nint batch, ulong tick, ulong* command);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_server_replies(
            nint server, nuint itemSize, NativeNotice** replies, nuint* count);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_ticket_options(NativeTicketOptions* options, nuint size);

        [DllImport(ServerLibrary, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_sign_ticket(
            nint secret, NativeTicketOptions* options, nuint size, nint* ticket);
    }
}
