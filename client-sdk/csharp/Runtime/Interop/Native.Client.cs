#nullable enable
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    // The functions of pawl.h.
    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern uint pawl_api_version();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern nint pawl_build();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern int pawl_has_tls();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern nint pawl_last_error();

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_options(NativeOptions* options, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_create(
            nint address, NativeOptions* options, nuint size, nint* client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_destroy(nint client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_close(nint client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_set_ticket(nint client, nint ticket);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_set_view(nint client, nint json);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_status(nint client, NativeStatus* status, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_submit(nint client, nint json, ulong* command);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_submit_encoded(
            nint client, byte* bytes, nuint size, ulong tick, ulong* command);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_new_id(nint client, Id* id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_set_control(nint client, uint channel, float value);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_set_button(nint client, uint button, int down);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_set_aim(nint client, Point aim);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_set_input_data(nint client, byte* bytes, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_finish_input(nint client, ulong tick);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_poll(
            nint client, nuint itemSize, NativeNotice** notices, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_wait(nint client, long timeoutMicros);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_poses(nint client, nuint itemSize, BodyPose** poses, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern nint pawl_client_confirmed(nint client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern nint pawl_client_predicted(nint client);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_list(nint world, int entity, Id** ids, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_find(nint world, int entity, nint name, Id* id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_name(nint world, Id id, nint* name);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_tag(nint world, Id id, nint* tag);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_data(
            nint world, Id id, nuint itemSize, NativeDatum** data, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_datum(nint world, Id id, nint key, NativeDatum* datum, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_bodies_tagged(nint world, nint tag, Id** ids, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_joints_of(nint world, Id body, Id** ids, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_shapes(
            nint world, Id body, nuint itemSize, NativeShape** shapes, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_joint(nint world, Id id, JointState* joint, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_definition(nint world, int entity, Id id, nint* json);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_players(
            nint world, nuint itemSize, NativePlayer** players, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_keys(nint world, nint** keys, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_value(nint world, nint key, byte** bytes, nuint* size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_entity(nint world, Id id, NativeEntity* entity, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_status(nint world, WorldInfo* info, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_poses(nint world, nuint itemSize, BodyPose** poses, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_local_point(nint world, Id body, Point point, Point* local);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_world_point(nint world, Id body, Point local, Point* point);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_hash(nint world, ulong* tick, ulong* hash);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_body(nint world, Id id, BodyState* body, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_belt(
            nint world, Id link, nuint itemSize, BeltArc** arcs, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_blueprint(nint world, Id body, nint* json);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_build_rules(nint world, nint* json);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_tile_map(nint world, Id body, TileMapInfo* map, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_tiles(
            nint world, Id body, int x, int y, uint width, uint height, ushort* tiles);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_tile_at(nint world, Id body, Point point, TileCell* tile, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_tile_kind(
            nint world, Id body, uint tile, nint* tag, nuint itemSize, NativeDatum** data, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_contacts_of(
            nint world, Id body, nuint itemSize, Contact** contacts, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_character(nint world, Id body, CharacterState* character, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_cast(
            nint world, NativeShape* shape, nuint shapeSize, Point from, double angle, Vec2 translation,
            NativeQueryFilter* filter, nuint filterSize, nuint itemSize, Hit** hits, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_overlap(
            nint world, NativeShape* shape, nuint shapeSize, Point position, double angle, NativeQueryFilter* filter,
            nuint filterSize, nuint itemSize, Hit** hits, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_world_slide_shape(
            nint world, NativeShape* shape, nuint shapeSize, Point from, double angle, Vec2 translation,
            NativeFilter* filter, SlideOptions* options, nuint optionsSize, Slide* slide, nuint slideSize,
            nuint itemSize, SlideTouch** touches, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_events(nint game, nuint itemSize, NativeNotice** events, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_messages(
            nint game, nuint itemSize, NativeNotice** messages, nuint* count);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_new_id(nint game, uint owner, Id* id);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_random(nint game, double* number);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_fail(nint game, nint message);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_log(nint game, nint line);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_kick(nint game, uint player, nint reason, int ban);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_finish(nint game, nint result);
    }
}
