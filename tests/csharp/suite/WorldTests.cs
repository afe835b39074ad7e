namespace Pawl.Tests;

internal static class WorldTests
{
    [Test]
    public static void ReadsBodiesShapesAndData()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        world.Advance(3);
        Id crate = world.Find("crate");
        Check.Equal((3ul, 2u, 60u), (world.Info.Tick, world.Info.Bodies, world.Info.TickRate));
        Check.That(world.Name(crate) == "crate" && world.Tag(crate) == "cargo" && world.Tag(crate) != "carg");
        Check.Equal(crate, world.Tagged("cargo")[0]);
        Check.Equal(2, world.List(EntityKind.Body).Count);
        Check.Near(-20, world.Body(crate).Position.X);
        Check.Equal(world.Body(crate).Position, world.Poses().AsSpan()[1].Position);
        Check.Equal(BodyType.Static, world.Entity(world.Find("floor")).BodyType);
        Check.Equal(null, world.Entity(crate).JointType);
        Check.Equal((ShapeType.Polygon, 4), (world.Shapes(crate)[0].Type, world.Shapes(crate)[0].Vertices.Count));
        Check.Equal(7, world.Data(crate, "weight").AsInteger);
        Check.Equal("label=größe", $"{world.Data(crate)[0].Key}={world.Data(crate)[0].AsText}");
        Check.Equal(DatumType.None, world.Data(crate, "absent").Type);
        Check.Equal(world.Find("floor"), world.ContactsOf(crate)[0].Other);
        Check.Near(1, world.LocalPoint(crate, new Point(-19, 0.5)).X);
        Check.Near(-19, world.WorldPoint(crate, new Point(1, 0)).X);
        Check.Contains("cargo", world.Definition(crate));
        Check.Contains("bodies", world.Blueprint(crate));
        Check.Equal("null", world.BuildRules());
    }

    [Test]
    public static void SaysWhatIsNotThere()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        Check.That(!world.TryFind("nothing", out Id id) && id.IsNone);
        Check.That(!world.TryGetBody(new Id(0, 99), out _) && world.TryGetBody(world.Find("crate"), out _));
        Check.That(!world.TryGetCharacter(world.Find("crate"), out _));
        Check.Contains("nothing", Check.Throws<PawlException>(() => world.Find("nothing")).Message);
        Check.Refused(ErrorCode.Invalid, () => new LocalWorld("{").Dispose());
        Check.Throws<ArgumentOutOfRangeException>(() => _ = world.Tagged("cargo")[1]);
        Check.Throws<ArgumentOutOfRangeException>(() => _ = world.Tagged("cargo")[-1]);
        Check.Throws<ArgumentException>(() => world.Find("crate\0tail"));
        Check.Throws<System.Text.EncoderFallbackException>(() => world.Find("\ud800"));
    }

    [Test]
    public static void CastsOverlapsAndSlides()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        Id crate = world.Find("crate"), floor = world.Find("floor");
        (Point above, Vec2 down) = (new Point(-20, 5), new Vec2(0, -10));
        Results<Hit> hits = world.CastRay(above, down);
        Check.Equal((crate, floor), (hits[0].Body, hits[1].Body));
        Check.Near(0.4, hits[0].Fraction);
        Check.Equal(floor, world.CastRay(above, down, new QueryFilter { IgnoreBody = crate })[0].Body);
        Check.Equal(0, world.CastRay(above, down, new QueryFilter { Mask = 2 }).Count);
        Check.Near(0.3, world.CastShape(Shape.Circle(1), above, 0, down)[0].Fraction, 0.01);
        Check.Equal(crate, world.OverlapPoint(new Point(-20, 0.5))[0].Body);
        Vec2[] wedge = [new(0, 0), new(1, -4.5f), new(-1, -4.5f)];
        Check.Equal(1, world.OverlapShape(Shape.Polygon(wedge), above, 0).Count);

        var options = new SlideOptions { Velocity = new Vec2(3, -4) };
        Slide slide = world.SlideShape(Shape.Circle(1), new(0, 2), 0, new(3, -4), out var touches, default, options);
        Check.Near(1, slide.Position.Y, 0.02);
        Check.Near(0, slide.Velocity.Y);
        Check.That(touches[0].Body == floor && touches[0].AtEnd && !slide.Stuck);
    }

    [Test]
    public static void ReadsTilesAndBelts()
    {
        using var world = new LocalWorld("""
            {"bodies": [
              {"name": "level", "tile_map": {"rows": ["#..", "###"], "kinds": [{"symbol": "#", "tag": "rock",
                "data": {"hardness": 3}, "shapes": [{"type": "box", "half_extents": [0.5, 0.5]}]}]}},
              {"name": "a", "position": [0, 9], "shapes": [{"type": "circle", "radius": 0.1}]},
              {"name": "b", "position": [4, 9], "shapes": [{"type": "circle", "radius": 0.1}]}],
             "parts": [{"name": "a", "type": "pulley", "body": "a", "radius": 0.5},
                       {"name": "b", "type": "pulley", "body": "b", "radius": 0.25}],
             "links": [{"name": "belt", "type": "belt", "part_a": "a", "part_b": "b"}]}
            """);
        using var batch = new Batch();
        Id level = world.Find("level");
        world.Run(batch.SetTiles(level, 1, 0, 2, 1, 0));
        ushort[] tiles = new ushort[6];
        world.ReadTiles(level, 0, 0, 3, 2, tiles);
        Check.Equal("100100", string.Concat(tiles));
        Check.Throws<ArgumentException>(() => world.ReadTiles(level, 0, 0, 7, 1, tiles));
        Check.Throws<ArgumentException>(() => world.ReadTiles(level, 0, 0, -1, -1, tiles));
        Check.Throws<ArgumentException>(() => world.ReadTiles(level, 0, 0, 65536, 65536, tiles));
        Check.Equal((3u, 2u), (world.TileMap(level).Width, world.TileMap(level).Height));
        Check.Equal(1u, world.TileAt(level, new Point(0.5, 1.5)).Tile);
        Check.That(world.TileKind(level, 1, out Results<Datum> data) == "rock" && data[0].AsInteger == 3);
        Check.Near(0.75, world.Belt(world.Find("belt", EntityKind.Link)).ToArray().Sum(arc => arc.Radius));
    }

    [Test]
    public static void GivesPlayersTheirInput()
    {
        using var world = new LocalWorld(Fixtures.Scene) { Rules = new ShooterRules() };
        uint id = world.Join("Zoë", team: 2);
        for (int tick = 0; tick < 30; tick++)
        {
            world.SetInput(id, [1, -0.5f], buttons: 1 << 15, aim: new Point(3, 4), data: [9, 8]);
            world.Advance();
        }
        PlayerState player = world.Players()[0];
        Check.That(player.Name == "Zoë" && player.Team == 2 && player.Present && player.Role == Role.Player);
        Check.That(player.IsHeld(15) && !player.IsHeld(0) && !player.WasPressed(15));
        Check.Throws<ArgumentOutOfRangeException>(() => player.IsHeld(16));
        Check.Equal((new Point(3, 4), -0.5f, (byte)8), (player.Aim, player.Controls[1], player.InputData[1]));
        Check.That(world.TryGetCharacter(world.Find("hero/1"), out CharacterState hero) && hero.Grounded);
        Check.That(world.Body(world.Find("hero/1")).Position.X > 5.5);
        world.Leave(id);
        world.Advance();
        Check.That(!world.Players()[0].Present);
    }

    [Test]
    public static void RollsBackToTheSameHash()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        using var checkpoint = new Checkpoint();
        using var batch = new Batch();
        world.Run(batch.ApplyImpulse(world.Find("crate"), new Vec2(3, 5)));
        world.Save(checkpoint);
        byte[] saved = world.Save();
        ulong before = world.Hash();
        world.Advance(20);
        ulong after = world.Hash();
        Check.That(before != after);

        world.Restore(checkpoint);
        Check.Equal(before, world.Hash());
        world.Advance(20);
        Check.Equal(after, world.Hash());
        Check.Throws<PawlException>(() => world.Restore(saved.AsSpan(..^5)));
        Check.Equal(after, world.Hash());
        world.Restore(saved);
        Check.Equal(before, world.Hash());
    }

    [Test]
    public static void ACloneKeepsItsRulesAfterTheOriginalHasGone()
    {
        int calls = 0;
        var original = new LocalWorld { Rules = new DelegateRules(_ => calls++) };
        using LocalWorld clone = original.Clone();
        original.Dispose();
        GC.Collect();
        clone.Advance(3);
        Check.Equal(3, calls);
        clone.Rules = null;
        clone.Advance();
        Check.Equal(3, calls);
    }

    [Test]
    public static void RulesSeeEventsMessagesAndRefusals()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        using var batch = new Batch();
        world.Run(batch.Signal("bell", value: 2));
        world.Rules = new DelegateRules(game =>
        {
            Check.That(game.Events().ToArray().Any(notice => notice.Name == "bell" && notice.Value == 2));
            Check.Equal((4u, (byte)6), (game.Messages()[0].Channel, game.Messages()[0].Data[0]));
            Outcome outcome = game.Apply(game.BeginBatch().DestroyBody(new Id(0, 99)));
            Check.That(outcome.Code == ErrorCode.NotFound && !outcome.Message.IsEmpty && outcome.Created.Count == 0);
            game.Log($"at {game.Tick}");
            game.Finish("""{"winner":1}""");
        });
        world.Run(batch.PostMessage(4, [6]));
        Check.Contains("at 1", world.RulesOutput().Log.ToString());
        Check.Contains("winner", world.RulesOutput().Result.ToString());

        world.SetLuaRules("return {before_step = function(game) game:set('turn', game.tick) end}");
        Check.Equal(null, world.Rules);
        world.Advance();
        Check.That(world.Keys()[0] == "turn" && world.Value("turn").Count > 0 && world.Value("none").Count == 0);
    }
}
