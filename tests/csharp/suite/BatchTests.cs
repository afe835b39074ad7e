namespace Pawl.Tests;

/// <summary>A typed call must leave the world with the very hash that the same command in JSON does.</summary>
internal static class BatchTests
{
    private const string Scene = """
        {"bodies": [
          {"name": "a", "position": [0, 5], "shapes": [{"type": "circle", "radius": 0.5}]},
          {"name": "b", "position": [2, 5], "character": {}, "shapes": [{"type": "circle", "radius": 0.5}]}],
         "joints": [{"name": "hinge", "type": "revolute", "body_b": "a", "anchor": [0, 5.25]},
                    {"name": "hand", "type": "mouse", "body_b": "b", "target": [2, 5], "max_force": 1}]}
        """;

    private static readonly Id A = new(0, 1), B = new(0, 2), Hinge = new(0, 3), Hand = new(0, 4);

    [Test]
    public static void DefinesBodies()
    {
        SameAs(
            """ "op": "create_body", "shapes": [{"type": "circle", "radius": 1}] """,
            batch => batch.CreateBody(default, Shape.Circle(1)));
        var body = new BodyDefinition
        {
            Name = "ü",
            Tag = "t",
            Id = new Id(0, 9),
            Position = new Point(10, 2),
            Angle = 0.5,
            Velocity = new Vec2(1, 2),
            Spin = 3,
            Mass = 4,
            Inertia = 5,
            LinearDamping = 0.25f,
            AngularDamping = 0.5f,
            GravityScale = 0,
            Bullet = true,
            Data = new (string, DataValue)[] { ("b", true), ("i", 3), ("r", 1.5), ("t", "x") },
        };
        var box = new ShapeDefinition(Shape.Box(new(1, 2), new(3, 4), 0.5f, 0.125f))
        {
            Density = 2,
            Friction = 0,
            Restitution = 0.5f,
            RollingResistance = 0.25f,
            SurfaceSpeed = 3,
            Category = 4,
            Mask = 6,
            Group = -2,
        };
        var sensor = new ShapeDefinition(Shape.Capsule(new(0, 1), new(2, 3), 0.5f)) { Sensor = true };
        SameAs(
            """
            "op": "create_body", "name": "ü", "tag": "t", "id": [0, 9], "position": [10, 2], "angle": 0.5,
            "velocity": [1, 2], "spin": 3, "mass": 4, "inertia": 5, "linear_damping": 0.25, "angular_damping": 0.5,
            "gravity_scale": 0, "bullet": true, "data": {"b": true, "i": 3, "r": 1.5, "t": "x"}, "shapes": [
              {"type": "box", "half_extents": [1, 2], "center": [3, 4], "angle": 0.5, "radius": 0.125, "density": 2,
               "friction": 0, "restitution": 0.5, "rolling_resistance": 0.25, "surface_speed": 3, "category": 4,
               "mask": 6, "group": -2},
              {"type": "capsule", "a": [0, 1], "b": [2, 3], "radius": 0.5, "sensor": true}]
            """,
            batch => batch.CreateBody(body, [box, sensor]));
        Vec2[] corners = [new(0, 0), new(4, 0), new(4, 1), new(0, 1)];
        var ledge = new ShapeDefinition(Shape.Segment(new(0, 2), new(1, 2))) { OneWay = true };
        SameAs(
            """
            "op": "create_body", "type": "static", "shapes": [
              {"type": "chain", "vertices": [[0, 0], [4, 0], [4, 1], [0, 1]], "loop": true, "two_sided": true},
              {"type": "segment", "a": [0, 2], "b": [1, 2], "one_way": true}]
            """,
            batch => batch.CreateBody(new() { Type = BodyType.Static }, [Shape.Chain(corners, true, true), ledge]));
    }

    [Test]
    public static void DefinesCharactersAndJoints()
    {
        var hero = new CharacterDefinition { Player = 3, Speed = 7, JumpCut = 0.5f, CoyoteTime = 0, DropButton = 4 };
        SameAs(
            """
            "op": "set_body", "body": "b",
            "character": {"player": 3, "speed": 7, "jump_cut": 0.5, "coyote_time": 0, "drop_button": 4}
            """,
            batch => batch.SetCharacter(B, hero));
        var wheel = new JointDefinition
        {
            Type = JointType.Wheel,
            Name = "w",
            BodyA = A,
            BodyBName = "b",
            Anchor = new Point(1, 5),
            Axis = new Vec2(0, 1),
            EnableMotor = true,
            MotorSpeed = 2,
            MaxMotorEffort = 3,
            EnableSpring = true,
            SpringHertz = 4,
            BreakForce = 500,
            Attachment = true,
        };
        SameAs(
            """
            "op": "create_joint", "type": "wheel", "name": "w", "body_a": "a", "body_b": "b", "anchor": [1, 5],
            "axis": [0, 1], "enable_motor": true, "motor_speed": 2, "max_motor_effort": 3, "enable_spring": true,
            "spring_hertz": 4, "break_force": 500, "attachment": true
            """,
            batch => batch.CreateJoint(wheel));
        SameAs(
            """ "op": "create_joint", "type": "distance", "body_a": "a", "body_b": "b", "length": 3 """,
            batch => batch.CreateJoint(new() { Type = JointType.Distance, BodyA = A, BodyB = B, Length = 3 }));
    }

    [Test]
    public static void ChangesBodies()
    {
        SameAs(""" "op": "destroy_body", "body": "a" """, batch => batch.DestroyBody(A));
        SameAs(""" "op": "remove_shape", "body": "a", "shape": 0 """, batch => batch.RemoveShape(A, 0));
        SameAs(
            """ "op": "add_shape", "body": "a", "shape": {"type": "circle", "radius": 1, "center": [0, 2]} """,
            batch => batch.AddShape(A, Shape.Circle(1, new(0, 2))));
        SameAs(
            """ "op": "set_body", "body": "a", "position": [1, 2], "angle": 3 """,
            batch => batch.SetPose(A, new(1, 2), 3));
        SameAs(
            """ "op": "set_body", "body": "a", "velocity": [1, 2], "spin": 3 """,
            batch => batch.SetVelocity(A, new(1, 2), 3));
        SameAs(""" "op": "set_body", "body": "a", "enabled": false """, batch => batch.SetEnabled(A, false));
        SameAs(""" "op": "set_body", "body": "a", "data": {"k": 2} """, batch => batch.SetBodyData(A, "k", 2));
        SameAs(""" "op": "apply_force", "body": "b", "force": [1, 2] """, batch => batch.ApplyForce(B, new(1, 2)));
        SameAs(
            """ "op": "apply_impulse", "body": "a", "impulse": [1, 2], "point": [3, 4] """,
            batch => batch.ApplyImpulse(A, new(1, 2), new Point(3, 4)));
        SameAs(""" "op": "apply_torque", "body": "a", "torque": 2 """, batch => batch.ApplyTorque(A, 2));
        SameAs(
            """ "op": "apply_angular_impulse", "body": "a", "impulse": 2 """, batch => batch.ApplyAngularImpulse(A, 2));
        SameAs(
            """ "op": "explode", "center": [1, 4], "radius": 1, "falloff": 2, "impulse_per_meter": 3 """,
            batch => batch.Explode(new(1, 4), 1, 2, 3));
        SameAs(
            """ "op": "move_character", "body": "b", "move": -1, "jump": true """,
            batch => batch.MoveCharacter(B, -1, jump: true));
    }

    [Test]
    public static void ChangesJoints()
    {
        SameAs(""" "op": "destroy_joint", "joint": "hinge" """, batch => batch.DestroyJoint(Hinge));
        SameAs(
            """ "op": "set_joint", "joint": "hinge", "enable_motor": true, "motor_speed": 1, "max_motor_effort": 2 """,
            batch => batch.SetMotor(Hinge, true, 1, 2));
        SameAs(
            """ "op": "set_joint", "joint": "hinge", "enable_limit": true, "lower": 1, "upper": 2 """,
            batch => batch.SetLimit(Hinge, true, 1, 2));
        SameAs(""" "op": "set_joint", "joint": "hand", "target": [3, 4] """, batch => batch.SetTarget(Hand, new(3, 4)));
        SameAs(
            """ "op": "bind_control", "joint": "hinge", "channel": 2, "scale": 3 """,
            batch => batch.BindControl(Hinge, 2, 3));
        SameAs(
            """ "op": "set_joint", "joint": "hinge", "data": {"k": "v"} """,
            batch => batch.SetJointData(Hinge, "k", "v"));
    }

    [Test]
    public static void WritesAndErasesValues()
    {
        using var world = new LocalWorld(Scene);
        using var batch = new Batch();
        world.Run(batch.SetBodyData(A, "friend", B).SetValue("score", "12"u8));
        Check.Equal(B, world.Data(A, "friend").AsId);
        Check.That(world.Value("score").AsSpan().SequenceEqual("12"u8));
        Check.Equal((JointType.Revolute, A), (world.Joint(Hinge).Type, world.Joint(world.JointsOf(A)[0]).BodyB));
        world.Run(batch.SetBodyData(A, "friend", default).SetValue("score", default));
        Check.Equal((0, 0), (world.Data(A).Count, world.Keys().Count));
    }

    [Test]
    public static void ARefusedCallLeavesTheBatchAsItWas()
    {
        using var batch = new Batch();
        batch.CreateBody(new() { Name = new string('n', 64) }, Shape.Circle(1));
        Check.Throws<PawlException>(() => batch.CreateBody(new() { Name = new string('n', 65) }, Shape.Circle(1)));
        Check.Throws<PawlException>(() => batch.ApplyTorque(A, float.NaN));
        Check.Refused(ErrorCode.Invalid, () => batch.AddJson("{"));
        Check.Equal(1, batch.Count);
        for (int i = 1; i < 4096; i++) batch.DropThrough(A);
        Check.Refused(ErrorCode.Limit, () => batch.DropThrough(A));
        Check.Equal(4096, batch.Count);
        Check.Equal(0, batch.Clear().Count);
    }

    private static void SameAs(string fields, Func<Batch, Batch> typed)
    {
        ulong expected = HashAfter(batch => batch.AddJson($"{{{fields}}}"));
        Check.Equal(expected, HashAfter(typed), fields);
        Check.That(expected != HashAfter(batch => batch), $"this does nothing: {fields}");
    }

    private static ulong HashAfter(Func<Batch, Batch> fill)
    {
        using var world = new LocalWorld(Scene);
        using var batch = new Batch();
        world.Run(fill(batch));
        return world.Hash();
    }
}
