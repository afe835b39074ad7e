namespace Pawl.Tests;

internal static class OfflineTests
{
    [Test]
    public static void AGameIsRecordedAndReplaysToTheSameHashes()
    {
        using var folder = new TemporaryFolder();
        string journal = folder["spiel-ä.pawl"];
        Dictionary<ulong, ulong> hashes = [];
        var rules = new ShooterRules();
        using (var room = new OfflineRoom(
            new() { Scene = Fixtures.Scene, Rules = rules, ManualClock = true, JournalFile = journal }))
        {
            using Client left = room.Join(new() { Predict = true, Rules = rules });
            using Client right = room.Join(new() { OnTick = (_, tick, hash) => hashes.Add(tick, hash) });
            left.SetControl(0, -1);
            right.SetControl(0, 1);
            Fixtures.Play(room, 90, left, right);
            Check.That(left.Predicted.Body(left.Predicted.Find("hero/1")).Position.X < 2);
            Check.That(room.Read(world => world.Body(world.Find("hero/2")).Position.X) > 13);
            // Enough for many records, since damage to the last one is taken for a torn tail.
            Fixtures.Play(room, 3000, left, right);
        }

        using Replay replay = Replay.Open(journal);
        Check.That(replay.Verify(out Verification found, out _) && found.CheckedTicks >= 3000);
        string commands = "";
        while (replay.Step())
        {
            commands += replay.Commands();
            if (hashes.Remove(replay.Status.Tick, out ulong hash)) Check.Equal(hash, replay.World.Hash());
        }
        Check.Equal((0, replay.Status.LastTick), (hashes.Count, replay.Status.Tick));
        Check.Contains("hero/2", commands);
        replay.Seek(40);
        Check.That(replay.Notices().Count == 0 && replay.Status.Checkable && replay.Status.Fault.IsEmpty);
        using LocalWorld branch = replay.World.Clone();
        Check.Equal((40ul, replay.World.Hash()), (branch.Info.Tick, branch.Hash()));

        byte[] bytes = File.ReadAllBytes(journal);
        using Replay torn = Replay.FromBytes(bytes.AsSpan(..^3));
        Check.That(!torn.Status.Fault.IsEmpty);
        bytes[bytes.Length / 2] ^= 0xFF;
        using Replay damaged = Replay.FromBytes(bytes);
        Check.That(!damaged.Verify(out _, out string failure) && failure != "");
        Check.Throws<PawlException>(() => Replay.Open(folder["absent"]));
    }

    [Test]
    public static void TheHostCommandsStepsAndReplacesItsRules()
    {
        using var room = new OfflineRoom(new() { Scene = Fixtures.Scene, Paused = true, TickRate = 30 });
        using Batch batch = new Batch().CreateBody(new() { Name = "ball" }, Shape.Circle(1));
        ulong first = room.Submit(batch), second = room.Submit(batch);
        room.SetLuaRules("return {before_step = function(game) if game.tick == 4 then game:finish{won = 1} end end}");
        room.Step(2);
        Results<Notice> replies = room.TakeReplies();
        Check.Equal((first, room.Read(world => world.Find("ball"))), (replies[0].Command, replies[0].Created[0]));
        Check.Equal((second, ErrorCode.Taken), (replies[1].Command, replies[1].Code));
        Check.Equal((2ul, 30u), (room.Status.Tick, room.Status.TickRate));
        Check.Equal(room.Read(world => world.Hash()), room.Status.Hash);
        room.Step(10);
        Check.Contains("won", room.Status.Result);
    }

    [Test]
    public static void BadOptionsAreRefused()
    {
        Check.Refused(ErrorCode.Invalid, () => new OfflineRoom(new() { Pacing = Pacing.Lockstep }).Dispose());
        using var room = new OfflineRoom();
        Check.Refused(ErrorCode.Invalid, () => room.Join(new() { Rules = new ShooterRules() }));
        Check.Refused(ErrorCode.OutOfRange, () => room.Join(new() { ConnectTimeout = TimeSpan.Zero }));
        using Client client = room.Join(new() { ReconnectFor = TimeSpan.MaxValue });
        client.SetButton(15, true);
        client.SetInputData(new byte[16]);
        Check.Throws<PawlException>(() => client.SetButton(16, true));
        Check.Throws<PawlException>(() => client.SetControl(-1, 0));
        Check.Refused(ErrorCode.Limit, () => client.SetInputData(new byte[17]));
        Check.Throws<PawlException>(() => client.SubmitEncoded([1, 2, 3]));
    }
}
