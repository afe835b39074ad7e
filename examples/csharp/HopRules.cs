using Pawl;

namespace Hop;

/// <summary>Gives each player a hero for as long as they are here.</summary>
internal sealed class HopRules : IRules
{
    public const string Level = """
        {"bodies": [{"type": "static", "shapes": [
          {"type": "box", "center": [0, -1], "half_extents": [12, 1]},
          {"type": "box", "center": [-11.4, 4], "half_extents": [1, 4]},
          {"type": "box", "center": [11.4, 4], "half_extents": [1, 4]}]}]}
        """;

    public void BeforeStep(Game game)
    {
        foreach (PlayerState player in game.World.Players())
        {
            Id hero = HeroOf(game.World, player.Id);
            if (player.Present && hero.IsNone)
            {
                var body = new BodyDefinition
                {
                    Tag = "hero",
                    Owner = player.Id,
                    Position = new Point((player.Id % 8 * 2.0) - 7, 1),
                    Character = new CharacterDefinition { Player = player.Id, Speed = 6 },
                };
                game.Apply(game.BeginBatch().CreateBody(body, Shape.Capsule(new(0, -0.4f), new(0, 0.4f), 0.4f)));
            }
            else if (!player.Present && !hero.IsNone)
            {
                game.Apply(game.BeginBatch().DestroyBody(hero));
            }
        }
    }

    private static Id HeroOf(World world, uint player)
    {
        foreach (Id hero in world.Tagged("hero"))
        {
            if (world.Body(hero).Owner == player) return hero;
        }
        return default;
    }
}
