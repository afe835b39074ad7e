#nullable enable
using System;
using System.Runtime.InteropServices;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>
    /// One command, of up to 4,096 operations that apply whole or not at all. Each call adds one and returns the batch;
    /// one that throws leaves it as it was. Sending does not change it, so keep a batch, and clear and refill it.
    /// </summary>
    public sealed unsafe class Batch : IDisposable
    {
        private readonly Handle handle;

        /// <summary>An empty batch.</summary>
        public Batch()
        {
            PawlLibrary.EnsureLoaded();
            nint batch;
            Native.Check(Native.pawl_batch_create(&batch));
            handle = new Handle(nameof(Batch), batch, Native.pawl_batch_destroy, new Gate());
        }

        /// <summary>The number of its operations.</summary>
        public int Count
        {
            get
            {
                using Pin batch = handle.Pin();
                nuint count;
                Native.Check(Native.pawl_batch_count(batch, &count));
                return (int)count;
            }
        }

        /// <summary>A game lends it again on every tick, so a <c>using</c> in the rules must not free it.</summary>
        internal bool Lent { get; set; }

        /// <summary>Removes every operation.</summary>
        public Batch Clear()
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_clear(batch));
        }

        /// <summary>Adds the operations of any command, written as for <c>pawl send</c> but with no "tick".</summary>
        public Batch AddJson(ReadOnlySpan<char> json)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            return Added(Native.pawl_batch_add_json(batch, arguments.Text(json)));
        }

        /// <summary>Creates a body with one shape.</summary>
        public Batch CreateBody(in BodyDefinition body, ShapeDefinition shape) =>
            CreateBody(body, MemoryMarshal.CreateReadOnlySpan(ref shape, 1));

        /// <summary>Creates a body with any number of shapes.</summary>
        public Batch CreateBody(in BodyDefinition body, ReadOnlySpan<ShapeDefinition> shapes)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            NativeBodyDef given = body.ToNative(arguments);
            NativeShapeDef* items = arguments.Allocate<NativeShapeDef>(shapes.Length);
            for (int i = 0; i < shapes.Length; i++) items[i] = shapes[i].ToNative(arguments);
            return Added(Native.pawl_batch_create_body(
                batch, &given, Native.Size<NativeBodyDef>(), items, Native.Size<NativeShapeDef>(),
                (nuint)shapes.Length));
        }

        /// <summary>Destroys a body, and its joints.</summary>
        public Batch DestroyBody(Id body)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_destroy_body(batch, body));
        }

        /// <summary>Gives a body another shape.</summary>
        public Batch AddShape(Id body, in ShapeDefinition shape)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            NativeShapeDef given = shape.ToNative(arguments);
            return Added(Native.pawl_batch_add_shape(batch, body, &given, Native.Size<NativeShapeDef>()));
        }

        /// <summary>Removes the shape that has this number.</summary>
        public Batch RemoveShape(Id body, uint shape)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_remove_shape(batch, body, shape));
        }

        /// <summary>Teleports a body.</summary>
        public Batch SetPose(Id body, Point position, double angle = 0)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_set_pose(batch, body, position, angle));
        }

        /// <summary>Sets a body's velocity and spin.</summary>
        public Batch SetVelocity(Id body, Vec2 velocity, float spin = 0)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_set_velocity(batch, body, velocity, spin));
        }

        /// <summary>A disabled body stays where it is and touches nothing.</summary>
        public Batch SetEnabled(Id body, bool enabled)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_set_enabled(batch, body, Native.Bool(enabled)));
        }

        /// <summary>Pushes for one step, at a point in the world or else the centre of mass.</summary>
        public Batch ApplyForce(Id body, Vec2 force, Point? point = null)
        {
            using Pin batch = handle.Pin();
            Point at = point.GetValueOrDefault();
            return Added(Native.pawl_batch_apply_force(batch, body, force, point.HasValue ? &at : null));
        }

        /// <summary>Strikes at a point in the world, or else the centre of mass.</summary>
        public Batch ApplyImpulse(Id body, Vec2 impulse, Point? point = null)
        {
            using Pin batch = handle.Pin();
            Point at = point.GetValueOrDefault();
            return Added(Native.pawl_batch_apply_impulse(batch, body, impulse, point.HasValue ? &at : null));
        }

        /// <summary>Twists for one step.</summary>
        public Batch ApplyTorque(Id body, float torque)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_apply_torque(batch, body, torque));
        }

        /// <summary>Changes a body's spin at once.</summary>
        public Batch ApplyAngularImpulse(Id body, float impulse)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_apply_angular_impulse(batch, body, impulse));
        }

        /// <summary>Pushes away the shapes whose category meets <paramref name="mask"/>.</summary>
        public Batch Explode(
            Point center, float radius, float falloff, float impulsePerMeter, uint mask = uint.MaxValue)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_explode(batch, center, radius, falloff, impulsePerMeter, mask));
        }

        /// <summary>Makes a body a character, or replaces all of its character's settings.</summary>
        public Batch SetCharacter(Id body, in CharacterDefinition character)
        {
            using Pin batch = handle.Pin();
            NativeCharacterDef given = character.ToNative();
            return Added(Native.pawl_batch_set_character(batch, body, &given, Native.Size<NativeCharacterDef>()));
        }

        /// <summary>
        /// Steers a character. <paramref name="move"/> is from -1 to 1, and is held. The other two are presses.
        /// </summary>
        public Batch MoveCharacter(Id body, float move, bool jump = false, bool drop = false)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_move_character(batch, body, move, Native.Bool(jump), Native.Bool(drop)));
        }

        /// <summary>Lets a body fall through the one-way shapes that it rests on.</summary>
        public Batch DropThrough(Id body)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_drop_through(batch, body));
        }

        /// <summary>Fills a rectangle of a tile map, from the cell at its lower left. Tile 0 digs.</summary>
        public Batch SetTiles(Id body, uint x, uint y, uint width, uint height, uint tile)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_set_tiles(batch, body, x, y, width, height, tile));
        }

        /// <summary>Creates a joint.</summary>
        public Batch CreateJoint(in JointDefinition joint)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            NativeJointDef given = joint.ToNative(arguments);
            return Added(Native.pawl_batch_create_joint(batch, &given, Native.Size<NativeJointDef>()));
        }

        /// <summary>Destroys a joint.</summary>
        public Batch DestroyJoint(Id joint)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_destroy_joint(batch, joint));
        }

        /// <summary>Sets a joint's motor.</summary>
        public Batch SetMotor(Id joint, bool enabled, float speed, float maxEffort)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_set_motor(batch, joint, Native.Bool(enabled), speed, maxEffort));
        }

        /// <summary>Sets a joint's limits.</summary>
        public Batch SetLimit(Id joint, bool enabled, float lower, float upper)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_set_limit(batch, joint, Native.Bool(enabled), lower, upper));
        }

        /// <summary>Moves the target of a mouse joint.</summary>
        public Batch SetTarget(Id joint, Point target)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_set_target(batch, joint, target));
        }

        /// <summary>
        /// Runs a joint's motor at <paramref name="scale"/> times a control of the joint's owner. 0 unbinds it.
        /// </summary>
        public Batch BindControl(Id joint, int channel, float scale)
        {
            using Pin batch = handle.Pin();
            return Added(Native.pawl_batch_bind_control(batch, joint, (uint)channel, scale));
        }

        /// <summary>Writes a value on a body.</summary>
        public Batch SetBodyData(Id body, ReadOnlySpan<char> key, in DataValue value)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            NativeDatum datum = value.ToNative(arguments, key);
            return Added(Native.pawl_batch_set_body_datum(batch, body, &datum, Native.Size<NativeDatum>()));
        }

        /// <summary>Writes a value on a joint.</summary>
        public Batch SetJointData(Id joint, ReadOnlySpan<char> key, in DataValue value)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            NativeDatum datum = value.ToNative(arguments, key);
            return Added(Native.pawl_batch_set_joint_datum(batch, joint, &datum, Native.Size<NativeDatum>()));
        }

        /// <summary>Writes up to 256 bytes of game state, which Lua reads as JSON. None erases the key.</summary>
        public Batch SetValue(ReadOnlySpan<char> key, ReadOnlySpan<byte> value)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            return Added(Native.pawl_batch_set_value(
                batch, arguments.Text(key), (byte*)arguments.Copy(value), (nuint)value.Length));
        }

        /// <summary>
        /// From the host or an admin: makes an <see cref="EventKind.Signal"/>, as for a sound or an effect.
        /// </summary>
        public Batch Signal(
            ReadOnlySpan<char> name, Id body = default, uint player = 0, Point point = default, float value = 0)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            return Added(Native.pawl_batch_signal(batch, arguments.Text(name), body, player, point, value));
        }

        /// <summary>Posts a game message of up to 4,096 bytes.</summary>
        public Batch PostMessage(uint channel, ReadOnlySpan<byte> data)
        {
            using Pin batch = handle.Pin();
            using var arguments = Arguments.Begin();
            return Added(Native.pawl_batch_post_message(
                batch, channel, (byte*)arguments.Copy(data), (nuint)data.Length));
        }

        /// <summary>Frees it, unless it is that of <see cref="Game.BeginBatch"/>.</summary>
        public void Dispose()
        {
            if (!Lent) Free();
        }

        internal void Free() => handle.Dispose();

        internal static Pin Pin(Batch batch) => (batch ?? throw new ArgumentNullException(nameof(batch))).handle.Pin();

        private Batch Added(ErrorCode code)
        {
            Native.Check(code);
            return this;
        }
    }
}
