using System.Runtime.CompilerServices;

namespace Pawl.Tests;

internal sealed class CheckFailedException(string message) : Exception(message);

internal static class Check
{
    public static void That(bool holds, [CallerArgumentExpression(nameof(holds))] string what = "")
    {
        if (!holds) throw new CheckFailedException(what);
    }

    public static void Equal<T>(T expected, T actual, [CallerArgumentExpression(nameof(actual))] string what = "")
    {
        if (!EqualityComparer<T>.Default.Equals(expected, actual))
        {
            throw new CheckFailedException($"{what} is {actual}, and not {expected}");
        }
    }

    public static void Near(double expected, double actual, double tolerance = 1e-3) =>
        That(Math.Abs(expected - actual) <= tolerance, $"{actual} is not within {tolerance} of {expected}");

    public static void Contains(string part, string text) =>
        That(text.Contains(part, StringComparison.Ordinal), $"'{part}' is not in: {text}");

    public static T Throws<T>(Action action) where T : Exception
    {
        try
        {
            action();
        }
        catch (T thrown) when (thrown.GetType() == typeof(T))
        {
            return thrown;
        }
        throw new CheckFailedException($"no {typeof(T).Name} was thrown");
    }

    public static void Refused(ErrorCode code, Action action) => Equal(code, Throws<PawlException>(action).Code);
}
