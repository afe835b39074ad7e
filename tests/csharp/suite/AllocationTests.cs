namespace Pawl.Tests;

internal static class AllocationTests
{
    [Test]
    public static void AFrameAllocatesNothing()
    {
        foreach (int crates in new[] { 0, 1000 })
        {
            var rules = new ShooterRules();
            long ticks = 0, shots = 0, replies = 0, poses = 0, hits = 0;
            using var room = new OfflineRoom(new() { Scene = Fixtures.Scene, Rules = rules, ManualClock = true });
            using Client client = room.Join(new() { Predict = true, Rules = rules, OnTick = (_, _, _) => ticks++ });
            using var batch = new Batch();
            for (int i = 0; i < crates; i++)
            {
                var crate = new BodyDefinition { Type = BodyType.Static, Position = new(-30 - i, 9), Tag = "cargo" };
                batch.CreateBody(crate, Shape.Circle(0.4f));
            }
            room.Submit(batch);
            Fixtures.Play(room, 30, client);
            Vec2[] wedge = [new(0, 0), new(1, 0), new(0, 1)];

            long allocated = AllocatedBy(frame =>
            {
                client.SetControl(0, (frame % 3) - 1);
                client.SetButton(ShooterRules.Fire, frame % 10 == 0);
                client.SetAim(new Point(frame, 1));
                client.SetInputData([1, 2]);
                var spark = new BodyDefinition { Id = client.NewId(), Name = "spärk", Tag = "spark" };
                batch.Clear().CreateBody(spark, Shape.Polygon(wedge)).SetBodyData(spark.Id, "colour", "red")
                    .CreateJoint(new JointDefinition { Type = JointType.Revolute, Tag = "pin", BodyBName = "spärk" })
                    .ApplyImpulse(spark.Id, new Vec2(1, 0)).DestroyBody(spark.Id);
                client.Submit(batch);
                room.Advance(Fixtures.Frame);
                foreach (Notice notice in client.Poll())
                {
                    if (notice.Name == "fire" && notice.Certainty == Certainty.Confirmed) shots++;
                    if (notice.Kind == NoticeKind.Reply && notice.Created.Count == 2) replies++;
                }
                World world = client.Predicted;
                foreach (BodyPose pose in client.Poses())
                {
                    if (world.Tag(pose.Body) == "cargo") poses += world.Shapes(pose.Body).Count;
                }
                hits += world.CastRay(new Point(-20, 5), new Vec2(0, -9)).Count;
                hits += world.OverlapShape(Shape.Polygon(wedge), new Point(-20, 0.25), 0).Count;
                world.SlideShape(Shape.Circle(1), new Point(0, 2), 0, new Vec2(1, -3), out _);
                Check.That(client.Status.RulesError.IsEmpty && room.Status.State == RoomState.Running);
            });

            Check.Equal(0, allocated);
            Check.That(ticks > 500 && shots > 50 && replies > 500 && poses == 600L * (crates + 1) && hits == 600 * 3);
        }
    }

    [Test]
    public static void RollingBackAllocatesNothing()
    {
        using var world = new LocalWorld(Fixtures.Scene) { Rules = new ShooterRules() };
        using var checkpoint = new Checkpoint();
        uint player = world.Join();
        float[] controls = [1];
        world.Advance();
        Check.Equal(0, AllocatedBy(frame =>
        {
            world.Save(checkpoint);
            world.Advance();
            world.Restore(checkpoint);
            world.SetInput(player, controls, buttons: (uint)frame & (1 << ShooterRules.Fire));
            world.Advance();
            world.Notices();
        }));
        Check.That(world.Info.Tick == 601 && world.Tagged("bullet").Count > 0);
        // The measure itself works.
        Check.That(AllocatedBy(_ => world.Poses().ToArray()) > 0);
    }

    /// <summary>Over 300 frames, after 300 in which the buffers grow.</summary>
    private static long AllocatedBy(Action<int> runFrame)
    {
        for (int frame = 0; frame < 300; frame++) runFrame(frame);
        long before = GC.GetAllocatedBytesForCurrentThread();
        for (int frame = 300; frame < 600; frame++) runFrame(frame);
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }
}
