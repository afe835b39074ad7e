#nullable enable
using System;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>A body to create. What is left null takes the library's default.</summary>
    public struct BodyDefinition
    {
        /// <summary>Unique among bodies, in up to 64 bytes.</summary>
        public string? Name { get; set; }

        /// <summary>What it is to the game, in up to 64 bytes.</summary>
        public string? Tag { get; set; }

        /// <summary>None takes the next one. To refer to it in the same batch, get one from a NewId.</summary>
        public Id Id { get; set; }

        /// <summary>What moves it.</summary>
        public BodyType Type { get; set; }

        /// <summary>The default is whoever sends the command.</summary>
        public uint? Owner { get; set; }

        /// <summary>Of its origin.</summary>
        public Point Position { get; set; }

        /// <summary>In radians, anticlockwise.</summary>
        public double Angle { get; set; }

        /// <summary>In metres a second.</summary>
        public Vec2 Velocity { get; set; }

        /// <summary>In radians a second.</summary>
        public float Spin { get; set; }

        /// <summary>0 takes it from the shapes.</summary>
        public float Mass { get; set; }

        /// <summary>0 takes it from the shapes.</summary>
        public float Inertia { get; set; }

        /// <summary>Slows its motion.</summary>
        public float LinearDamping { get; set; }

        /// <summary>Slows its spin.</summary>
        public float AngularDamping { get; set; }

        /// <summary>The default is 1.</summary>
        public float? GravityScale { get; set; }

        /// <summary>Keeps it from turning.</summary>
        public bool FixedRotation { get; set; }

        /// <summary>Keeps it from passing through moving bodies at speed.</summary>
        public bool Bullet { get; set; }

        /// <summary>It starts asleep.</summary>
        public bool Asleep { get; set; }

        /// <summary>It starts out of the simulation.</summary>
        public bool Disabled { get; set; }

        /// <summary>Makes it a character, which runs and jumps.</summary>
        public CharacterDefinition? Character { get; set; }

        /// <summary>Up to 32 values. Reuse the array, to allocate nothing.</summary>
        public ReadOnlyMemory<(string Key, DataValue Value)> Data { get; set; }

        internal readonly unsafe NativeBodyDef ToNative(Arguments arguments)
        {
            NativeBodyDef body;
            Native.Check(Native.pawl_default_body_def(&body, Native.Size<NativeBodyDef>()));
            body.Name = arguments.Text(Name);
            body.Tag = arguments.Text(Tag);
            body.Type = (int)Type;
            body.Id = Id;
            body.Position = Position;
            body.Angle = Angle;
            body.Velocity = Velocity;
            body.Spin = Spin;
            body.Mass = Mass;
            body.Inertia = Inertia;
            body.LinearDamping = LinearDamping;
            body.AngularDamping = AngularDamping;
            body.Owner = Owner ?? body.Owner;
            body.GravityScale = GravityScale ?? body.GravityScale;
            body.FixedRotation = Native.Bool(FixedRotation);
            body.Bullet = Native.Bool(Bullet);
            body.Asleep = Native.Bool(Asleep);
            body.Disabled = Native.Bool(Disabled);
            if (Character is CharacterDefinition character)
            {
                NativeCharacterDef* given = arguments.Allocate<NativeCharacterDef>(1);
                *given = character.ToNative();
                body.Character = (nint)given;
                body.CharacterSize = Native.Size<NativeCharacterDef>();
            }
            NativeDatum* data = arguments.Allocate<NativeDatum>(Data.Length);
            for (int i = 0; i < Data.Length; i++) data[i] = Data.Span[i].Value.ToNative(arguments, Data.Span[i].Key);
            body.Data = (nint)data;
            body.DatumSize = Native.Size<NativeDatum>();
            body.DataCount = (nuint)Data.Length;
            return body;
        }
    }

    /// <summary>A shape to give a body, with its material. What is left null takes the library's default.</summary>
    public struct ShapeDefinition
    {
        /// <summary>Gives a shape the default material.</summary>
        public ShapeDefinition(Shape shape)
            : this() => Shape = shape;

        /// <summary>Its geometry.</summary>
        public Shape Shape { get; set; }

        /// <summary>The default is 1.</summary>
        public float? Density { get; set; }

        /// <summary>The default is 0.6.</summary>
        public float? Friction { get; set; }

        /// <summary>How much it bounces.</summary>
        public float Restitution { get; set; }

        /// <summary>How much it resists rolling.</summary>
        public float RollingResistance { get; set; }

        /// <summary>Makes it a conveyor.</summary>
        public float SurfaceSpeed { get; set; }

        /// <summary>The bits that say what it is. The default is 1.</summary>
        public uint? Category { get; set; }

        /// <summary>The categories that it meets. The default is all.</summary>
        public uint? Mask { get; set; }

        /// <summary>Shapes of one positive group always collide, and of one negative group never.</summary>
        public int Group { get; set; }

        /// <summary>It only detects.</summary>
        public bool Sensor { get; set; }

        /// <summary>Bodies pass up through it.</summary>
        public bool OneWay { get; set; }

        /// <summary>Gives a shape the default material.</summary>
        public static implicit operator ShapeDefinition(Shape shape) => new ShapeDefinition(shape);

        internal readonly unsafe NativeShapeDef ToNative(Arguments arguments)
        {
            NativeShapeDef shape;
            Native.Check(Native.pawl_default_shape_def(&shape, Native.Size<NativeShapeDef>()));
            NativeShape geometry = Shape.ToNative(arguments);
            shape.Type = geometry.Type;
            shape.Vertices = geometry.Vertices;
            shape.VertexCount = geometry.VertexCount;
            shape.Radius = geometry.Radius;
            shape.Center = geometry.Center;
            shape.HalfExtents = geometry.HalfExtents;
            shape.A = geometry.A;
            shape.B = geometry.B;
            shape.Angle = geometry.Angle;
            shape.Loop = geometry.Loop;
            shape.TwoSided = geometry.TwoSided;
            shape.Density = Density ?? shape.Density;
            shape.Friction = Friction ?? shape.Friction;
            shape.Category = Category ?? shape.Category;
            shape.Mask = Mask ?? shape.Mask;
            shape.Restitution = Restitution;
            shape.RollingResistance = RollingResistance;
            shape.SurfaceSpeed = SurfaceSpeed;
            shape.Group = Group;
            shape.Sensor = Native.Bool(Sensor);
            shape.OneWay = Native.Bool(OneWay);
            return shape;
        }
    }

    /// <summary>How a character runs and jumps. What is left null takes the library's default.</summary>
    public struct CharacterDefinition
    {
        /// <summary>Whose input drives it, or 0 for nobody's.</summary>
        public uint Player { get; set; }

        /// <summary>That player's control. The default is 0.</summary>
        public uint? MoveChannel { get; set; }

        /// <summary>The default is 0.</summary>
        public uint? JumpButton { get; set; }

        /// <summary>Falls through one-way shapes. The default is 1.</summary>
        public uint? DropButton { get; set; }

        /// <summary>Along the ground. The default is 5 m/s.</summary>
        public float? Speed { get; set; }

        /// <summary>On the ground. The default is 50 m/s².</summary>
        public float? Acceleration { get; set; }

        /// <summary>The share of that with which it steers in the air. The default is 0.4.</summary>
        public float? AirControl { get; set; }

        /// <summary>The share with which it slows in the air. The default is 0.</summary>
        public float? AirBraking { get; set; }

        /// <summary>The default is 5 m/s.</summary>
        public float? JumpSpeed { get; set; }

        /// <summary>The share of a jump's speed that is lost when the button is let go. The default is 0.</summary>
        public float? JumpCut { get; set; }

        /// <summary>The default is 0: it cannot swim.</summary>
        public float? SwimSpeed { get; set; }

        /// <summary>Anything steeper is a wall. The default is 0.87 radians.</summary>
        public float? MaxSlope { get; set; }

        /// <summary>The default is 0.3 m.</summary>
        public float? StepHeight { get; set; }

        /// <summary>It can still jump for this long after a ledge. The default is 0.1 s.</summary>
        public float? CoyoteTime { get; set; }

        /// <summary>A press counts if it lands within this long. The default is 0.1 s.</summary>
        public float? JumpBuffer { get; set; }

        /// <summary>On ground with less friction, it slips. The default is 0.</summary>
        public float? SlipperyFriction { get; set; }

        internal readonly unsafe NativeCharacterDef ToNative()
        {
            NativeCharacterDef character;
            Native.Check(Native.pawl_default_character_def(&character, Native.Size<NativeCharacterDef>()));
            character.Player = Player;
            character.MoveChannel = MoveChannel ?? character.MoveChannel;
            character.JumpButton = JumpButton ?? character.JumpButton;
            character.DropButton = DropButton ?? character.DropButton;
            character.Speed = Speed ?? character.Speed;
            character.Acceleration = Acceleration ?? character.Acceleration;
            character.AirControl = AirControl ?? character.AirControl;
            character.AirBraking = AirBraking ?? character.AirBraking;
            character.JumpSpeed = JumpSpeed ?? character.JumpSpeed;
            character.JumpCut = JumpCut ?? character.JumpCut;
            character.SwimSpeed = SwimSpeed ?? character.SwimSpeed;
            character.MaxSlope = MaxSlope ?? character.MaxSlope;
            character.StepHeight = StepHeight ?? character.StepHeight;
            character.CoyoteTime = CoyoteTime ?? character.CoyoteTime;
            character.JumpBuffer = JumpBuffer ?? character.JumpBuffer;
            character.SlipperyFriction = SlipperyFriction ?? character.SlipperyFriction;
            return character;
        }
    }
}
