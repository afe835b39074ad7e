using System.Runtime.CompilerServices;

namespace Pawl.Tests;

/// <summary>Nothing that is used too late may read freed memory.</summary>
internal static class LifetimeTests
{
    [Test]
    public static void ANoticeExpiresWithTheNextPoll()
    {
        using var room = new OfflineRoom(new OfflineOptions { ManualClock = true });
        using Client client = room.Join();
        Notice notice = client.Poll()[0];
        Check.Equal(NoticeKind.Connected, notice.Kind);
        client.Poll();
        Check.Contains("expired", Check.Throws<InvalidOperationException>(() => _ = notice.Kind).Message);
        Check.Throws<InvalidOperationException>(() => _ = default(Notice).Kind);
    }

    [Test]
    public static void ListsAndTextsOutlastOtherCallsButNotAStep()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        Utf8Text name = world.Name(world.Find("crate"));
        Results<Id> cargo = world.Tagged("cargo");
        for (int i = 0; i < 10_000; i++) Check.That(world.Name(world.Find("floor")) == "floor");
        Check.Equal(0, world.Tagged("other").Count);
        Check.That(name == "crate" && cargo[0] == world.Find("crate"));
        Check.Throws<InvalidOperationException>(() =>
        {
            foreach (Id body in world.List(EntityKind.Body)) world.Advance();
        });
        Check.Throws<InvalidOperationException>(() => _ = name.ToString());
    }

    [Test]
    public static void ResultsOfAWorldThatNeverStepsAreBounded()
    {
        using var world = new LocalWorld();
        using var batch = new Batch();
        for (int i = 0; i < 4096; i++) batch.CreateBody(new() { Tag = "t", Position = new(3 * i, 0) }, Shape.Circle(1));
        Id[] created = world.Run(batch);
        Utf8Text tag = world.Tag(created[0]);
        const int listsIn16MiB = (16 << 20) / (4096 * 8);
        for (int round = 0; round < 5; round++)
        {
            Utf8Text recent = world.Tag(created[round]);
            for (int i = 1; i < listsIn16MiB; i++) Check.That(world.Tagged("t").AsSpan().SequenceEqual(created));
            Check.That(recent == "t");
        }
        Check.Throws<InvalidOperationException>(() => _ = tag == "t");
    }

    [Test]
    public static void WhatIsLentWorksOnlyInItsCallbackAndOnItsThread()
    {
        Game? kept = null;
        PlayerState player = default;
        using var world = new LocalWorld();
        world.Join();
        world.Rules = new DelegateRules(game =>
        {
            kept = game;
            player = game.World.Players()[0];
            Check.Equal(1u, player.Id);
            Task.Factory.StartNew(
                () => Check.Throws<InvalidOperationException>(() => game.Random()),
                TaskCreationOptions.LongRunning).Wait();
        });
        world.Advance();
        Check.Throws<InvalidOperationException>(() => kept!.Random());
        Check.Throws<InvalidOperationException>(() => kept!.World.Hash());
        Check.Throws<InvalidOperationException>(() => _ = player.Id);

        using var room = new OfflineRoom();
        World escaped = room.Read(lent => lent);
        Check.Throws<InvalidOperationException>(() => escaped.Hash());
    }

    [Test]
    public static void WhatIsDisposedThrows()
    {
        using var room = new OfflineRoom(new OfflineOptions { Scene = Fixtures.Scene, ManualClock = true });
        Client client = room.Join();
        Fixtures.Play(room, 10, client);
        World world = client.Confirmed;
        Utf8Text name = world.Name(world.Find("crate"));
        var batch = new Batch();
        batch.Dispose();
        Check.Throws<ObjectDisposedException>(() => client.Submit(batch));
        client.Dispose();
        client.Dispose();
        Check.Throws<ObjectDisposedException>(() => client.Poll());
        Check.Throws<ObjectDisposedException>(() => world.Hash());
        Check.Throws<InvalidOperationException>(() => _ = name.ToString());
    }

    [Test]
    public static void ACallbackMayDisposeWhatIsCallingIt()
    {
        OfflineRoom? room = null;
        Client? client = null;
        Exception? error = null;
        var rules = new DelegateRules(game =>
        {
            client!.Dispose();
            room!.Dispose();
            Check.Equal(2u, game.World.Info.Bodies);
        });
        room = new OfflineRoom(new OfflineOptions { Scene = Fixtures.Scene, Rules = rules, OnError = e => error = e });
        client = room.Join();
        using Client other = room.Join();
        string reason = "";
        Fixtures.Until(() => reason != "", () =>
        {
            other.Wait(Fixtures.Frame);
            foreach (Notice notice in other.Poll())
            {
                if (notice.Kind == NoticeKind.Disconnected) reason = notice.Reason.ToString();
            }
        });
        Check.Equal(("room_closed", null), (reason, error));
        Check.Throws<ObjectDisposedException>(() => room.Step());
    }

    [Test]
    public static void AForgottenClientIsFreedButNotWhileItsWorldIsHeld()
    {
        using var room = new OfflineRoom(new OfflineOptions { Scene = Fixtures.Scene, ManualClock = true });
        World?[] held = [null];
        JoinAndForget(room, held);
        Collect();
        CheckStillReadable(held);
        Check.Equal(1u, room.Status.Clients);
        held[0] = null;
        Collect();
        room.Advance(TimeSpan.FromSeconds(1));
        Check.Equal(0u, room.Status.Clients);
    }

    [Test]
    public static void AClientKeepsItsOfflineRoomFromTheCollector()
    {
        using Client client = JoinAForgottenRoom();
        Collect();
        PlayOn(client);
    }

    [Test]
    public static void AForgottenServerServesOn()
    {
        using var folder = new TemporaryFolder();
        var (port, server) = StartAndForget(folder.Path);
        Collect();
        using var client = new Client($"127.0.0.1:{port}");
        PlayOn(client);
        ((IDisposable)server.Target!).Dispose();
    }

    [Test]
    public static void DisposingAServerWaitsForAnotherThreadsCall()
    {
        using var folder = new TemporaryFolder();
        var options = new ServerOptions { Port = 0, HttpPort = 0, DataFolder = folder.Path, Scene = Fixtures.Scene };
        using var server = new Server(options);
        CheckDisposeWaits(server, during => server.Read(_ => during()));
        using var next = new Server(options);
        Check.Equal(2u, next.Read(world =>
        {
            next.Dispose();
            return world.Info.Bodies;
        }));
        new Server(options).Dispose();
    }

    [Test]
    public static void DisposingARoomWaitsForAnotherThreadsCall()
    {
        using var room = new OfflineRoom();
        CheckDisposeWaits(room, during => room.Read(_ => during()));
    }

    [Test]
    public static void RulesMayDisposeTheGamesBatch()
    {
        using var world = new LocalWorld();
        world.Rules = new DelegateRules(game =>
        {
            using Batch batch = game.BeginBatch();
            game.Apply(batch.CreateBody(new() { Position = new(3 * game.Tick, 0) }, Shape.Circle(1)));
        });
        world.Advance(3);
        Check.Equal(3u, world.Info.Bodies);
    }

    [Test]
    public static void ThreadsTakeTurns()
    {
        using var alone = new LocalWorld(Fixtures.Scene);
        using var shared = new LocalWorld(Fixtures.Scene);
        alone.Advance(4 * 500);
        Parallel.For(0, 4, _ => shared.Advance(500));
        Check.Equal(alone.Hash(), shared.Hash());
    }

    // Not inlined, so that no reference stays on the test's stack.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void JoinAndForget(OfflineRoom room, World?[] held)
    {
        Client client = room.Join();
        Fixtures.Play(room, 10, client);
        held[0] = client.Confirmed;
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void CheckStillReadable(World?[] held) => Check.Equal(2u, held[0]!.Info.Bodies);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static Client JoinAForgottenRoom() => new OfflineRoom().Join();

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static (ushort, WeakReference) StartAndForget(string folder)
    {
        var server = new Server(new() { Port = 0, HttpPort = 0, DataFolder = folder, Scene = Fixtures.Scene });
        return (server.Port, new WeakReference(server));
    }

    private static void PlayOn(Client client) => Fixtures.Until(() => client.Status.Tick >= 10, () =>
    {
        client.Wait(Fixtures.Frame);
        foreach (Notice notice in client.Poll())
        {
            Check.That(notice.Kind != NoticeKind.Disconnected, notice.Message.ToString());
        }
    });

    /// <summary>Within a call, has another thread dispose the owner. That thread must block, and not end.</summary>
    private static void CheckDisposeWaits(IDisposable owner, Func<Func<bool>, bool> call)
    {
        bool returned = false;
        var disposer = new Thread(() =>
        {
            owner.Dispose();
            Volatile.Write(ref returned, true);
        });
        bool waited = call(() =>
        {
            disposer.Start();
            const ThreadState atRest = ThreadState.WaitSleepJoin | ThreadState.Stopped;
            Fixtures.Until(() => (disposer.ThreadState & atRest) != 0, () => Thread.Sleep(1));
            return !Volatile.Read(ref returned);
        });
        disposer.Join();
        Check.That(waited);
    }

    private static void Collect()
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
    }
}
