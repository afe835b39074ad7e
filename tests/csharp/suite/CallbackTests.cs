namespace Pawl.Tests;

/// <summary>An exception that crossed a native frame would end the process.</summary>
internal static class CallbackTests
{
    private static readonly InvalidDataException Mistake = new("a mistake");

    [Test]
    public static void AWorldThrowsWhatItsRulesThrewAndGoesOn()
    {
        using var world = new LocalWorld { Rules = new DelegateRules(_ => throw Mistake) };
        PawlException failure = Check.Throws<PawlException>(world.Advance);
        Check.Equal(Mistake, failure.InnerException);
        Check.Contains("InvalidDataException: a mistake", failure.Message);
        world.Rules = new DelegateRules(_ => world.Advance());
        var inner = (PawlException)Check.Throws<PawlException>(world.Advance).InnerException!;
        Check.Equal((ErrorCode.Misuse, 2ul), (inner.Code, world.Info.Tick));
    }

    [Test]
    public static void FailedRulesPauseARoomUntilItIsResumed()
    {
        List<Exception> errors = [];
        var rules = new DelegateRules(game => _ = game.Tick == 5 ? throw Mistake : 0);
        using var room = new OfflineRoom(new() { Rules = rules, ManualClock = true, OnError = errors.Add });
        Fixtures.Play(room, 20);
        Check.Equal((RoomState.Paused, Mistake), (room.Status.State, errors.Single()));
        Check.Contains("a mistake", room.Status.Message);
        room.SetPaused(false);
        Fixtures.Play(room, 20);
        Check.That(room.Status.Tick > 20);
    }

    [Test]
    public static void AClientReportsItsRulesAndTickHandlerAndGoesOn()
    {
        HashSet<string> errors = [];
        using var room = new OfflineRoom(new OfflineOptions { ManualClock = true });
        using Client client = room.Join(new ClientOptions
        {
            Predict = true,
            Rules = new DelegateRules(_ => throw Mistake),
            OnTick = (_, _, _) => throw new FormatException("in a tick"),
            OnError = error =>
            {
                errors.Add(error.Message);
                throw new FormatException("in the handler too");
            },
        });
        Fixtures.Play(room, 60, client);
        Check.That(errors.SetEquals(["a mistake", "in a tick"]));
        Check.Contains("a mistake", client.Status.RulesError.ToString());
        Check.That(client.Status.Tick > 50);
    }

    [Test]
    public static void AVetoRefusesAllowsAndFailsClosed()
    {
        Func<string?> answer = () => null;
        List<Exception> errors = [];
        using var room = new OfflineRoom(new OfflineOptions
        {
            Scene = Fixtures.Scene,
            ManualClock = true,
            OnError = errors.Add,
            Veto = (name, world, player, json) =>
            {
                Check.That(name == "main" && player == 1 && world.Info.Bodies == 2);
                Check.Contains("post_message", json.ToString());
                return answer();
            },
        });
        using Client client = room.Join(new ClientOptions { Role = Role.Player });
        using Batch batch = new Batch().PostMessage(0, [1]);
        Check.Equal((ErrorCode.Ok, ""), Fixtures.Reply(room, client, batch));
        answer = () => "nö";
        Check.Equal((ErrorCode.Vetoed, "nö"), Fixtures.Reply(room, client, batch));
        foreach (string start in new[] { "", "a", "ab" })
        {
            answer = () => start + new string('€', 5000);
            Check.Equal(start, Fixtures.Reply(room, client, batch).Message.TrimEnd('€'));
        }
        answer = () => throw Mistake;
        Check.Equal((ErrorCode.Vetoed, "the game could not check this command"), Fixtures.Reply(room, client, batch));
        Check.Equal(Mistake, errors.Single());
    }

    [Test]
    public static void ALogAndAReaderMayThrow()
    {
        List<Exception> errors = [];
        using var room = new OfflineRoom(new OfflineOptions
        {
            Rules = new DelegateRules(game => game.Log("héllo")),
            Log = (severity, line) => throw new FormatException($"{severity} {line}"),
            OnError = errors.Add,
            Paused = true,
        });
        room.Step();
        Check.Contains("Info", errors.Single(error => error.Message.Contains("héllo")).Message);
        Check.Equal(Mistake, Check.Throws<InvalidDataException>(() => room.Read<int>(_ => throw Mistake)));
    }
}
