using System.Collections.Concurrent;

namespace Pawl.Tests;

internal static class NetworkTests
{
    private const string Secret = "thirty-two bytes that only this test knows";

    /// <summary>$PAWL_ADDRESS is a `pawl serve` with examples/rules/platformer.lua.</summary>
    [Test]
    public static void PredictsTheLuaRulesOfARealServer()
    {
        string address = Runner.Setting("PAWL_ADDRESS");
        using var player = new Bot(address, new ClientOptions());
        player.Client.SetAim(new Point(0, 1));
        PlayAndFire(button: 1, player);
        Check.That(player.Client.Confirmed.TryFind($"hero/{player.Client.Status.Player}", out _));

        using var viewer = new Client(address, new() { Feed = Feed.Viewer, Role = Role.Spectator });
        viewer.SetView("""{"rate_hertz": 20}""");
        PollUntil(viewer, () => viewer.Poses().Count > 0);
        Check.Refused(ErrorCode.Misuse, () => viewer.Confirmed.Hash());
        viewer.Close();
        PollUntil(viewer, () => viewer.Status.Phase == Phase.Closed);
    }

    [Test]
    public static void PredictsTheSameRulesThatADotnetServerRuns()
    {
        using var folder = new TemporaryFolder();
        var rules = new ShooterRules();
        using Server server = Serve(folder, new() { Scene = Fixtures.Scene, Rules = rules, Secret = Secret });
        ClientOptions As(string name) => new() { Rules = rules, Ticket = Server.SignTicket(Secret, name, team: 3) };
        using var ann = new Bot($"127.0.0.1:{server.Port}", As("ann"));
        using var bob = new Bot($"127.0.0.1:{server.Port}", As("bob"));
        PlayAndFire(ShooterRules.Fire, ann, bob);
        Check.That(ann.Client.Confirmed.Players().ToArray().Any(player => player.Name == "bob" && player.Team == 3));

        server.Kick("bob", "go home");
        Fixtures.Until(() => bob.Goodbye != "", bob.Frame);
        Check.Contains("go home", bob.Goodbye);
        server.Stop();

        // The server's own journal is the witness for each hash that the clients were shown.
        using Replay replay = Replay.Open(folder["main"]);
        while (replay.Step())
        {
            foreach (Bot bot in new[] { ann, bob })
            {
                if (bot.Hashes.Remove(replay.Status.Tick, out ulong hash)) Check.Equal(replay.World.Hash(), hash);
            }
        }
        Check.Equal((0, 0), (ann.Hashes.Count, bob.Hashes.Count));
    }

    [Test]
    public static void RoomsRunOneSetOfRulesAtOnce()
    {
        using var folder = new TemporaryFolder();
        var rules = new DelegateRules(game =>
        {
            Id crate = game.World.Find("crate");
            long count = game.World.Data(crate, "count").AsInteger;
            game.Apply(game.BeginBatch().SetBodyData(crate, "count", count + 1));
        });
        using Server server = Serve(folder, new() { Rules = rules, Threads = 4 });
        string[] rooms = ["a", "b", "c", "d"];
        var stepped = new RoomOptions { Scene = Fixtures.Scene, Pacing = Pacing.Stepped };
        foreach (string room in rooms) server.CreateRoom(room, stepped);
        Parallel.ForEach(rooms, room => server.Step(2000, room));
        foreach (string room in rooms)
        {
            Check.Equal(2000, server.Read(world => world.Data(world.Find("crate"), "count").AsInteger, room));
        }
        server.CloseRoom("b", purge: true);
        Check.Equal("acd", string.Concat(server.Rooms().Select(room => room.Name)));
        Check.Refused(ErrorCode.NotFound, () => server.Status("b"));
    }

    [Test]
    public static void AServerAnswersItsHostAndReportsItsRules()
    {
        using var folder = new TemporaryFolder();
        ConcurrentQueue<Exception> errors = [];
        Server? self = null;
        var rules = new DelegateRules(_ => self?.Dispose());
        using Server server =
            Serve(folder, new() { Scene = Fixtures.Scene, Rules = rules, Paused = true, OnError = errors.Enqueue });
        using Batch batch = new Batch().CreateBody(new() { Name = "ball" }, Shape.Circle(1));
        ulong command = server.Submit(batch);
        server.Step();
        Notice[] replies = [];
        Fixtures.Until(() => replies.Length > 0, () => replies = server.TakeReplies().ToArray());
        Check.Equal((command, server.Read(world => world.Find("ball"))), (replies[0].Command, replies[0].Created[0]));

        self = server;
        server.SetPaused(false);
        Fixtures.Until(() => server.Status().Message.Contains("its own callback"), () => Thread.Sleep(5));
        Check.That(errors.Single() is InvalidOperationException);
        Check.Throws<PawlException>(() => server.SetLuaRules("not Lua"));
        Check.Throws<PawlException>(() => Serve(folder, new()));
    }

    [Test]
    public static void AForgedTicketClosesTheClientWithTheReason()
    {
        using var folder = new TemporaryFolder();
        using Server server = Serve(folder, new() { Scene = Fixtures.Scene, Secret = Secret });
        using var stranger = new Bot($"127.0.0.1:{server.Port}", new ClientOptions());
        stranger.Client.SetTicket(Server.SignTicket(Secret + "?", "eve"));
        Fixtures.Until(() => stranger.Client.Status.Phase == Phase.Closed, stranger.Frame);
        Check.Contains("unauthorized", stranger.Goodbye);
    }

    private static Server Serve(TemporaryFolder folder, ServerOptions options)
    {
        (options.DataFolder, options.Port, options.HttpPort, options.Log) = (folder.Path, 0, 0, (_, _) => { });
        return new Server(options);
    }

    private static void PollUntil(Client client, Func<bool> done) => Fixtures.Until(done, () =>
    {
        client.Wait(Fixtures.Frame);
        client.Poll();
    });

    /// <summary>Until each has verified 240 ticks, and has had 3 shots predicted and then confirmed.</summary>
    private static void PlayAndFire(int button, params Bot[] bots)
    {
        Fixtures.Until(() => bots.All(bot => bot.Hashes.Count >= 240 && bot.ForeseenShots >= 3), () =>
        {
            foreach (Bot bot in bots)
            {
                bot.Client.SetButton(button, bot.Client.Status.Tick % 30 >= 15);
                bot.Client.SetControl(0, bot.Client.Status.Tick % 120 < 60 ? 1 : -1);
                bot.Frame();
            }
        });
        foreach (Bot bot in bots)
        {
            Check.Equal((0ul, ""), (bot.Client.Status.Desyncs, bot.Client.Status.RulesError.ToString()));
            Check.Equal(bot.Hashes.Keys.Max() - bot.Hashes.Keys.Min() + 1, (ulong)bot.Hashes.Count);
            Check.That(bot.RanAhead);
        }
    }

    private sealed class Bot : IDisposable
    {
        private readonly HashSet<ulong> predicted = [];
        private Exception? error;

        public Bot(string address, ClientOptions options)
        {
            (options.Role, options.Predict, options.OnError) = (Role.Player, true, thrown => error = thrown);
            options.OnTick = (confirmed, tick, hash) =>
            {
                Check.Equal(hash, confirmed.Hash());
                Hashes.Add(tick, hash);
            };
            Client = new Client(address, options);
        }

        public Client Client { get; }
        public Dictionary<ulong, ulong> Hashes { get; } = [];
        public int ForeseenShots { get; private set; }
        public bool RanAhead { get; private set; }
        public string Goodbye { get; private set; } = "";

        public void Frame()
        {
            Client.Wait(TimeSpan.FromMilliseconds(4));
            foreach (Notice notice in Client.Poll())
            {
                if (notice.Kind == NoticeKind.Disconnected) Goodbye = $"{notice.Reason}: {notice.Message}";
                if (notice.Kind != NoticeKind.Event || notice.Event != EventKind.Spawn) continue;
                if (notice.Certainty == Certainty.Predicted) predicted.Add(notice.Prediction);
                if (notice.Certainty == Certainty.Confirmed && predicted.Remove(notice.Prediction)) ForeseenShots++;
            }
            Check.Equal(null, error);
            if (Client.Status.Phase == Phase.Live) RanAhead |= Client.Predicted.Info.Tick > Client.Confirmed.Info.Tick;
        }

        public void Dispose() => Client.Dispose();
    }
}
