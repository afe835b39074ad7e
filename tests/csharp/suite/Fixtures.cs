using System.Diagnostics;

namespace Pawl.Tests;

internal sealed class DelegateRules(Action<Game> beforeStep) : IRules
{
    public void BeforeStep(Game game) => beforeStep(game);
}

/// <summary>Each player has a hero. Button 2 fires a bullet, which a ray and its age can end.</summary>
internal sealed class ShooterRules : IRules
{
    public const int Fire = 2;

    private static readonly string[] HeroNames = Enumerable.Range(0, 64).Select(id => $"hero/{id}").ToArray();
    private static readonly (string, DataValue)[] BulletData = [("damage", 3), ("kind", "plasma")];

    public void BeforeStep(Game game)
    {
        World world = game.World;
        foreach (PlayerState player in world.Players())
        {
            if (!world.TryFind(HeroNames[player.Id], out Id hero))
            {
                var body = new BodyDefinition
                {
                    Name = HeroNames[player.Id],
                    Tag = "hero",
                    Owner = player.Id,
                    Position = new Point(player.Id * 5, 1),
                    Character = new CharacterDefinition { Player = player.Id },
                };
                Check.That(game.Apply(game.BeginBatch().CreateBody(body, Shape.Circle(0.5f))).Applied);
            }
            else if (player.WasPressed(Fire))
            {
                var bullet = new BodyDefinition
                {
                    Id = game.NewId(player.Id),
                    Tag = "bullet",
                    Owner = player.Id,
                    Position = world.Body(hero).Position + new Vec2(0, 2),
                    Velocity = new Vec2((float)game.Random(), 20),
                    Data = BulletData,
                };
                Batch batch = game.BeginBatch().CreateBody(bullet, Shape.Circle(0.1f))
                    .SetBodyData(bullet.Id, "expires", (long)game.Tick + 20).Signal("fire", hero, player.Id);
                Check.Equal(bullet.Id, game.Apply(batch).Created[0]);
            }
        }
        foreach (Id bullet in world.Tagged("bullet"))
        {
            bool blocked = world.CastRay(world.Body(bullet).Position, new Vec2(0, 1)).Count > 1;
            if (blocked || world.Data(bullet, "expires").AsInteger <= (long)game.Tick)
            {
                game.Apply(game.BeginBatch().DestroyBody(bullet));
            }
        }
    }
}

internal sealed class TemporaryFolder : IDisposable
{
    public string Path { get; } = Directory.CreateTempSubdirectory("pawl-").FullName;

    public string this[string name] => System.IO.Path.Combine(Path, name);

    public void Dispose() => Directory.Delete(Path, recursive: true);
}

internal static class Fixtures
{
    public const string Scene = """
        {"bodies": [
          {"name": "floor", "type": "static", "position": [0, -1],
           "shapes": [{"type": "box", "half_extents": [500, 1]}]},
          {"name": "crate", "tag": "cargo", "position": [-20, 0.5], "data": {"weight": 7, "label": "größe"},
           "shapes": [{"type": "box", "half_extents": [0.5, 0.5]}]}]}
        """;

    public static readonly TimeSpan Frame = TimeSpan.FromMilliseconds(1000.0 / 60);

    /// <summary>The bound only ends a test that would hang.</summary>
    public static void Until(Func<bool> done, Action step)
    {
        var clock = Stopwatch.StartNew();
        while (!done())
        {
            Check.That(clock.Elapsed < TimeSpan.FromMinutes(2), "gave up waiting");
            step();
        }
    }

    public static void Play(OfflineRoom room, int frames, params Client[] clients)
    {
        for (int frame = 0; frame < frames; frame++)
        {
            room.Advance(Frame);
            foreach (Client client in clients) client.Poll();
        }
    }

    /// <summary>Submits a batch, plays until its reply comes, and gives that.</summary>
    public static (ErrorCode Code, string Message) Reply(OfflineRoom room, Client client, Batch batch)
    {
        ulong command = client.Submit(batch).Command;
        for (int frame = 0; frame < 60; frame++)
        {
            room.Advance(Frame);
            foreach (Notice notice in client.Poll())
            {
                if (notice.Kind == NoticeKind.Reply && notice.Command == command)
                {
                    return (notice.Code, notice.Message.ToString());
                }
            }
        }
        throw new CheckFailedException("no reply came");
    }

    public static void Advance(this LocalWorld world, int ticks)
    {
        for (int tick = 0; tick < ticks; tick++) world.Advance();
    }

    /// <summary>Runs a batch in one tick, which must take it, and empties the batch.</summary>
    public static Id[] Run(this LocalWorld world, Batch batch)
    {
        ulong command = world.Queue(batch);
        batch.Clear();
        world.Advance();
        Notice reply = world.Notices().ToArray().Single(notice => notice.Command == command);
        Check.That(reply.Code == ErrorCode.Ok, reply.Message.ToString());
        return reply.Created.ToArray();
    }

    public static string Output(string program, params string[] arguments)
    {
        var start = new ProcessStartInfo(program, arguments) { RedirectStandardOutput = true };
        using Process process = Process.Start(start)!;
        string output = process.StandardOutput.ReadToEnd();
        process.WaitForExit();
        Check.That(process.ExitCode == 0, $"{program} failed");
        return output;
    }
}
