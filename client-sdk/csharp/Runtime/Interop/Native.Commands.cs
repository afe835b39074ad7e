#nullable enable
using System.Runtime.InteropServices;

namespace Pawl.Interop
{
    // The functions of commands.h.
    internal static unsafe partial class Native
    {
        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_create(nint* batch);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_destroy(nint batch);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_clear(nint batch);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_count(nint batch, nuint* operations);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_add_json(nint batch, nint json);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_client_submit_batch(
            nint client, nint batch, ulong tick, ulong* command, Id** created, nuint* createdCount);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_game_apply(nint game, nint batch, Id** created, nuint* createdCount);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_shape_def(NativeShapeDef* shape, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_character_def(NativeCharacterDef* character, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_body_def(NativeBodyDef* body, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_create_body(
            nint batch, NativeBodyDef* body, nuint size, NativeShapeDef* shapes, nuint shapeSize, nuint shapeCount);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_destroy_body(nint batch, Id body);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_add_shape(nint batch, Id body, NativeShapeDef* shape, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_remove_shape(nint batch, Id body, uint shape);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_pose(nint batch, Id body, Point position, double angle);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_velocity(nint batch, Id body, Vec2 velocity, float spin);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_enabled(nint batch, Id body, int enabled);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_apply_force(nint batch, Id body, Vec2 force, Point* point);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_apply_impulse(nint batch, Id body, Vec2 impulse, Point* point);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_apply_torque(nint batch, Id body, float torque);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_apply_angular_impulse(nint batch, Id body, float impulse);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_explode(
            nint batch, Point center, float radius, float falloff, float impulsePerMeter, uint mask);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_character(
            nint batch, Id body, NativeCharacterDef* character, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_move_character(nint batch, Id body, float move, int jump, int drop);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_drop_through(nint batch, Id body);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_tiles(
            nint batch, Id body, uint x, uint y, uint width, uint height, uint tile);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_default_joint_def(int type, NativeJointDef* joint, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_create_joint(nint batch, NativeJointDef* joint, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_destroy_joint(nint batch, Id joint);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_motor(
            nint batch, Id joint, int enabled, float speed, float maxEffort);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_limit(
            nint batch, Id joint, int enabled, float lower, float upper);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_target(nint batch, Id joint, Point target);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_bind_control(nint batch, Id joint, uint channel, float scale);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_body_datum(nint batch, Id body, NativeDatum* datum, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_joint_datum(nint batch, Id joint, NativeDatum* datum, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_set_value(nint batch, nint key, byte* bytes, nuint size);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_signal(
            nint batch, nint name, Id body, uint player, Point point, float value);

        [DllImport(Library, CallingConvention = Cdecl)]
        public static extern ErrorCode pawl_batch_post_message(nint batch, uint channel, byte* bytes, nuint size);
    }
}
