using Hop;
using Pawl;

if (args is ["serve", string port])
{
    using var server = new Server(new ServerOptions
    {
        Port = ushort.Parse(port, provider: null),
        HttpPort = 0,
        Scene = HopRules.Level,
        Rules = new HopRules(),
        Veto = (_, _, _, _) => "players send only input",
    });
    Console.WriteLine($"Serving on port {server.Port}. Enter stops it.");
    Console.ReadLine();
    return 0;
}
if (args is not ["play", string address])
{
    Console.Error.WriteLine("Usage: serve PORT, or play HOST:PORT");
    return 2;
}

var options = new ClientOptions { Role = Role.Player, Predict = true, Rules = new HopRules() };
using var client = new Client(address, options);
Console.WriteLine("A and D run, S stops, W jumps and Q quits.");
while (client.Status.Phase != Phase.Closed)
{
    ConsoleKey key = Console.KeyAvailable ? Console.ReadKey(intercept: true).Key : default;
    if (key == ConsoleKey.Q) break;
    if (key == ConsoleKey.A) client.SetControl(0, -1);
    if (key == ConsoleKey.S) client.SetControl(0, 0);
    if (key == ConsoleKey.D) client.SetControl(0, 1);
    client.SetButton(0, key == ConsoleKey.W);

    foreach (Notice notice in client.Poll())
    {
        if (notice.Kind == NoticeKind.Disconnected) Console.WriteLine($"\n{notice.Message}");
    }

    char[] row = new string('.', 21).ToCharArray();
    foreach (BodyPose pose in client.Poses())
    {
        if (client.Predicted.Tag(pose.Body) != "hero") continue;
        int column = Math.Clamp((int)Math.Round(pose.Position.X) + 10, 0, 20);
        row[column] = pose.Position.Y > 1.2 ? '^' : (char)('0' + (client.Predicted.Body(pose.Body).Owner % 10));
    }
    Console.Write($"\r|{new string(row)}|");
    Thread.Sleep(16);
}
Console.WriteLine($"\nVerified up to tick {client.Status.Tick}, with {client.Status.Desyncs} desyncs.");
return client.Status.Phase == Phase.Closed ? 1 : 0;
