using System.Reflection;

namespace Pawl.Tests;

[AttributeUsage(AttributeTargets.Method)]
internal sealed class TestAttribute : Attribute;

/// <summary>Runs each test whose name holds the argument, or else all. The stage `csharp` sets them up.</summary>
internal static class Runner
{
    public static string Setting(string name) =>
        Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"{name} is not set");

    private static int Main(string[] args)
    {
        int passed = 0, failed = 0;
        foreach (MethodInfo test in typeof(Runner).Assembly.GetTypes().SelectMany(type => type.GetMethods()))
        {
            string name = $"{test.DeclaringType!.Name}.{test.Name}";
            if (!test.IsDefined(typeof(TestAttribute))) continue;
            if (args is [string wanted] && !name.Contains(wanted, StringComparison.Ordinal)) continue;
            try
            {
                test.CreateDelegate<Action>()();
                Console.WriteLine($"ok     {name}");
                passed++;
            }
            catch (Exception failure)
            {
                Console.WriteLine($"FAILED {name}: {failure}");
                failed++;
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed");
        return passed > 0 && failed == 0 ? 0 : 1;
    }
}
