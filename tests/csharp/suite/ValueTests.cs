namespace Pawl.Tests;

/// <summary>.NET's usual values mean what they usually do.</summary>
internal static class ValueTests
{
    [Test]
    public static void EveryWholeTypeIsWrittenAsAnInteger()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        using var batch = new Batch();
        Id crate = world.Find("crate");
        (DataValue, long)[] cases =
        [
            ((byte)1, 1),
            ((sbyte)-2, -2),
            ((short)-3, -3),
            ((ushort)4, 4),
            (5, 5),
            (uint.MaxValue, uint.MaxValue),
            (long.MinValue, long.MinValue),
            (6UL, 6),
            ((1UL << 53) + 1, (1L << 53) + 1),
            (ulong.MaxValue, -1),
        ];
        foreach ((DataValue value, long expected) in cases)
        {
            world.Run(batch.SetBodyData(crate, "n", value));
            Check.Equal((DatumType.Integer, expected), (world.Data(crate, "n").Type, world.Data(crate, "n").AsInteger));
        }
        world.Run(batch.SetBodyData(crate, "n", 2f));
        Check.Equal((DatumType.Real, 2.0), (world.Data(crate, "n").Type, world.Data(crate, "n").AsReal));
    }

    [Test]
    public static void AWholeNumberAlsoReadsAsAReal()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        Check.Equal(7.0, world.Data(world.Find("crate"), "weight").AsReal);
        Check.Equal(0.0, world.Data(world.Find("crate"), "label").AsReal);
    }

    [Test]
    public static void TryingTheIdOfNothingGivesFalse()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        Check.That(!world.TryGetBody(default, out _));
        Check.That(!world.TryGetCharacter(default, out _));
    }

    [Test]
    public static void AnEmptySaveIsRefusedAsAShortOneIs()
    {
        using var world = new LocalWorld(Fixtures.Scene);
        ulong hash = world.Hash();
        PawlException cut = Check.Throws<PawlException>(() => world.Restore(world.Save().AsSpan(0, 1)));
        PawlException empty = Check.Throws<PawlException>(() => world.Restore(ReadOnlySpan<byte>.Empty));
        Check.Equal((cut.Code, cut.Message, hash), (empty.Code, empty.Message, world.Hash()));
    }

    [Test]
    public static void AClientMayTryForEver()
    {
        using var folder = new TemporaryFolder();
        var options = new ServerOptions { Port = 0, HttpPort = 0, DataFolder = folder.Path, Scene = Fixtures.Scene };
        using var server = new Server(options);
        TimeSpan forever = Timeout.InfiniteTimeSpan;
        using var client = new Client(
            $"127.0.0.1:{server.Port}", new() { ReconnectFor = forever, ConnectTimeout = forever });
        int losses = 0;
        void Poll()
        {
            client.Wait(forever);
            foreach (Notice notice in client.Poll())
            {
                if (notice.Kind != NoticeKind.Disconnected) continue;
                Check.That(notice.Retrying, notice.Message.ToString());
                losses++;
            }
        }
        Fixtures.Until(() => client.Status.Phase == Phase.Live, Poll);
        Check.Equal(0, losses);
        server.Dispose();
        Fixtures.Until(() => losses >= 2, Poll);
    }
}
