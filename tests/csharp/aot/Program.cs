#nullable enable
using System;

namespace Pawl.Tests
{
    /// <summary>Has native code call each kind of callback, on this thread and on a server's.</summary>
    internal sealed class Program : IRules
    {
        private const string Scene = "{\"bodies\": [{\"name\": \"ball\", \"tag\": \"toy\"}]}";

        public void BeforeStep(Game game)
        {
            foreach (Id ball in game.World.Tagged("toy"))
            {
                long steps = game.World.Data(ball, "steps").AsInteger;
                game.Apply(game.BeginBatch().SetBodyData(ball, "steps", steps + 1));
            }
            game.Log("stepped");
            if (game.Tick == 59) throw new FormatException("the last tick");
        }

        private static long Steps(World world) => world.Data(world.Find("ball"), "steps").AsInteger;

        private static void Main(string[] args)
        {
            int ticks = 0, lines = 0, errors = 0, vetoes = 0;
            using var room = new OfflineRoom(new OfflineOptions
            {
                Scene = Scene,
                ManualClock = true,
                Rules = new Program(),
                Veto = (name, world, player, json) => "no",
                Log = (severity, line) => lines++,
                OnError = error => errors++,
            });
            using Client client = room.Join(new ClientOptions
            {
                Role = Role.Player,
                Predict = true,
                Rules = new Program(),
                OnTick = (world, tick, hash) => ticks++,
                OnError = error => { },
            });
            using var batch = new Batch();
            client.Submit(batch.CreateBody(new BodyDefinition { Tag = "more" }, Shape.Circle(1)));
            for (int frame = 0; frame < 90; frame++)
            {
                room.Advance(TimeSpan.FromSeconds(1.0 / 60));
                foreach (Notice notice in client.Poll())
                {
                    if (notice.Code == ErrorCode.Vetoed && notice.Message == "no") vetoes++;
                }
            }
            Console.WriteLine(
                $"offline: steps {room.Read(Steps)}, vetoes {vetoes}, errors {errors}, " +
                $"verified {ticks > 50}, logged {lines > 0}, poses {client.Poses().AsSpan().Length}");

            using var server = new Server(new ServerOptions
            {
                DataFolder = args[0],
                Port = 0,
                HttpPort = 0,
                Scene = Scene,
                Paused = true,
                Rules = new Program(),
                Log = (severity, line) => { },
            });
            server.Step(30);
            Console.WriteLine($"server: steps {server.Read(Steps)}");
        }
    }
}
