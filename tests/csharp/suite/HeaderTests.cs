using System.Globalization;
using System.Reflection;
using System.Runtime.InteropServices;
using System.Text.RegularExpressions;

namespace Pawl.Tests;

/// <summary>Holds the binding to the C headers, as the C compiler reads them, and to the libraries' exports.</summary>
internal static class HeaderTests
{
    private const BindingFlags Any =
        BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

    private static readonly Assembly Package = typeof(Client).Assembly;
    private static readonly Type Native = Package.GetType("Pawl.Interop.Native", throwOnError: true)!;
    private static readonly string[] IncludeFolders =
        [$"{Runner.Setting("PAWL_SOURCE")}/client-sdk/c/include", $"{Runner.Setting("PAWL_SOURCE")}/server/c/include"];
    private static readonly string[] Headers =
        [.. IncludeFolders.SelectMany(folder => Directory.GetFiles(folder, "*.h", SearchOption.AllDirectories))];
    private static readonly string Source =
        Regex.Replace(string.Concat(Headers.Select(File.ReadAllText)), @"/\*.*?\*/", "", RegexOptions.Singleline);

    private static readonly Dictionary<string, string> FunctionsLeftOut = new()
    {
        ["pawl_code_name"] = "ErrorCode has the names",
        ["pawl_game_command"] = "Batch.AddJson and Game.Apply do the same",
        ["pawl_private_build_id"] = "for pawl_server_c alone",
        ["pawl_private_fail"] = "for pawl_server_c alone",
        ["pawl_world_cast_ray"] = "pawl_world_cast does more",
        ["pawl_world_cast_shape"] = "pawl_world_cast does more",
        ["pawl_world_overlap_point"] = "pawl_world_overlap does more",
        ["pawl_world_overlap_shape"] = "pawl_world_overlap does more",
    };

    private static readonly Dictionary<string, string> ConstantsLeftOut = new()
    {
        ["PAWL_CREATOR"] = "a null Owner keeps the library's default",
    };

    // Any other pawl_some_struct is Pawl.Interop.NativeSomeStruct.
    private static readonly Dictionary<string, Type> PublicStructs = new()
    {
        ["pawl_id"] = typeof(Id),
        ["pawl_vec2"] = typeof(Vec2),
        ["pawl_point"] = typeof(Point),
        ["pawl_pose"] = typeof(BodyPose),
        ["pawl_body"] = typeof(BodyState),
        ["pawl_character"] = typeof(CharacterState),
        ["pawl_contact"] = typeof(Contact),
        ["pawl_joint"] = typeof(JointState),
        ["pawl_belt_arc"] = typeof(BeltArc),
        ["pawl_tile_map"] = typeof(TileMapInfo),
        ["pawl_tile"] = typeof(TileCell),
        ["pawl_hit"] = typeof(Hit),
        ["pawl_slide_options"] = typeof(SlideOptions),
        ["pawl_slide"] = typeof(Slide),
        ["pawl_touch"] = typeof(SlideTouch),
        ["pawl_world_info"] = typeof(WorldInfo),
        ["pawl_verification"] = typeof(Verification),
    };

    private static readonly Dictionary<Type, string> EnumPrefixes = new()
    {
        [typeof(ErrorCode)] = "",
        [typeof(Certainty)] = "",
        [typeof(Feed)] = "FEED",
        [typeof(Role)] = "ROLE",
        [typeof(Phase)] = "PHASE",
        [typeof(Pacing)] = "PACING",
        [typeof(RoomState)] = "ROOM",
        [typeof(NoticeKind)] = "NOTICE",
        [typeof(EventKind)] = "EVENT",
        [typeof(EntityKind)] = "ENTITY",
        [typeof(ShapeType)] = "SHAPE",
        [typeof(JointType)] = "JOINT",
        [typeof(DatumType)] = "DATUM",
        [typeof(BodyType)] = "BODY",
        [typeof(LogSeverity)] = "LOG",
    };

    private static readonly Dictionary<string, Type> Scalars = new()
    {
        ["void"] = typeof(void),
        ["uint8_t"] = typeof(byte),
        ["uint16_t"] = typeof(ushort),
        ["int32_t"] = typeof(int),
        ["uint32_t"] = typeof(uint),
        ["int64_t"] = typeof(long),
        ["uint64_t"] = typeof(ulong),
        ["size_t"] = typeof(nuint),
        ["float"] = typeof(float),
        ["double"] = typeof(double),
        ["pawl_bool"] = typeof(int),
        ["pawl_code"] = typeof(int),
    };

    [Test]
    public static void StructsHaveTheSameFieldsSizesAndOffsets()
    {
        var expected = new Dictionary<string, long>();
        foreach (Match match in Matches(@"typedef struct (\w+) \{(.*?)\}"))
        {
            string name = match.Groups[1].Value;
            Type type = StructOf(name) ?? throw new CheckFailedException($"{name} has no C# struct");
            var fields = type.GetFields(Any).Where(field => !field.IsStatic).ToDictionary(field => Plain(field.Name));
            expected[$"sizeof({name})"] = Marshal.SizeOf(type);
            foreach (string declaration in match.Groups[2].Value.Split(';')[..^1])
            {
                string[] members = declaration.Split(',', StringSplitOptions.TrimEntries);
                (string cType, members[0]) = Declared(members[0]);
                foreach (string member in members)
                {
                    Check.That(fields.Remove(Plain(member), out FieldInfo? field), $"{name}.{member} is not bound");
                    Type wanted = cType.Contains('*', StringComparison.Ordinal) ? typeof(nint) : TypeOf(cType);
                    Check.Equal(wanted, Underlying(field!.FieldType), $"{name}.{member}");
                    expected[$"offsetof({name}, {member})"] = Marshal.OffsetOf(type, field.Name);
                }
            }
            Check.Equal("", string.Join(' ', fields.Keys), $"what {name} lacks");
        }
        Check.That(expected.ContainsKey("offsetof(pawl_server_options, port)"));
        CheckInC(expected);
    }

    [Test]
    public static void ConstantsHaveTheSameValues()
    {
        var bound = new Dictionary<string, long>
        {
            [Plain("PAWL_API_VERSION")] = PawlLibrary.RequiredApiVersion,
            [Plain("PAWL_TILE_SHAPES")] = TileMapInfo.TileShapes,
            [Plain("PAWL_MAX_HOST_REPLIES")] = RoomStatus.MaxHostReplies,
            [Plain("PAWL_NEXT_TICK")] = (long)(ulong)Native.GetField("NextTick")!.GetValue(null)!,
        };
        foreach (Type type in Package.GetExportedTypes().Where(type => type.IsEnum))
        {
            foreach (object value in Enum.GetValues(type))
            {
                bound.Add(Plain($"PAWL{EnumPrefixes[type]}{value}"), (int)value);
            }
        }

        var expected = new Dictionary<string, long>();
        foreach (Match match in Matches(@"#define (?!PAWL_API\b)(?<name>PAWL_\w+) \S|(?<name>PAWL_\w+) = "))
        {
            string name = match.Groups["name"].Value;
            if (ConstantsLeftOut.ContainsKey(name)) continue;
            Check.That(bound.Remove(Plain(name), out long value), $"{name} is not bound");
            expected[name] = value;
        }
        Check.Equal("", string.Join(' ', bound.Keys), "what the headers lack");
        CheckInC(expected);
    }

    [Test]
    public static void EveryExportIsBoundOrLeftOut()
    {
        var exported = new Dictionary<string, string>();
        foreach (string library in new[] { "pawl_c", "pawl_server_c" })
        {
            string file = $"{AppContext.BaseDirectory}/runtimes/linux-x64/native/lib{library}.so";
            string symbols = Fixtures.Output("nm", "--dynamic", "--defined-only", file);
            foreach (Match match in Regex.Matches(symbols, @" T (pawl_\w+)")) exported[match.Groups[1].Value] = library;
        }
        foreach (string name in FunctionsLeftOut.Keys) Check.That(exported.Remove(name), $"{name} is not exported");
        foreach (MethodInfo method in Imports())
        {
            Check.That(exported.Remove(method.Name, out string? library), $"{method.Name} is not exported");
            Check.Equal(library, method.GetCustomAttribute<DllImportAttribute>()!.Value, method.Name);
        }
        Check.Equal("", string.Join(' ', exported.Keys), "what is neither bound nor left out");
    }

    [Test]
    public static void FunctionsHaveTheSameSignatures()
    {
        var imports = Imports().ToDictionary(method => method.Name);
        foreach (Match match in Matches(@"\nPAWL_API ([^(]*)\((.*?)\);"))
        {
            (string result, string name) = Declared(match.Groups[1].Value);
            if (FunctionsLeftOut.ContainsKey(name)) continue;
            Check.That(imports.Remove(name, out MethodInfo? method), $"{name} is not bound");
            CheckSignature(method!, result, match.Groups[2].Value);
        }
        Check.Equal("", string.Join(' ', imports.Keys), "what the headers lack");
    }

    [Test]
    public static void EachCallbackHasAStaticMethodForAheadOfTimeCompilers()
    {
        var methods = Package.GetTypes().SelectMany(type => type.GetMethods(Any))
            .SelectMany(method => method.CustomAttributes, (method, attribute) => (method, attribute))
            .Where(pair => pair.attribute.AttributeType.Name == "MonoPInvokeCallbackAttribute")
            .ToDictionary(pair => Plain($"pawl{((Type)pair.attribute.ConstructorArguments[0].Value!).Name}"));
        foreach (Match match in Matches(@"typedef (\w+) \(\*(\w+)\)\((.*?)\);"))
        {
            Check.That(methods.Remove(Plain(match.Groups[2].Value), out var found), $"{match.Groups[2]} is not bound");
            Check.That(found.method.IsStatic);
            CheckSignature(found.method, match.Groups[1].Value, match.Groups[3].Value);
        }
        Check.Equal(0, methods.Count);
    }

    private static MatchCollection Matches(string pattern) => Regex.Matches(Source, pattern, RegexOptions.Singleline);

    private static IEnumerable<MethodInfo> Imports() =>
        Native.GetMethods(Any).Where(method => method.Attributes.HasFlag(MethodAttributes.PinvokeImpl));

    private static string Plain(string name) => Regex.Replace(name, "k__BackingField|[_<>]", "").ToUpperInvariant();

    private static (string Type, string Name) Declared(string declaration)
    {
        Match match = Regex.Match(declaration, @"^(.*[\s*])(\w+)\s*$", RegexOptions.Singleline);
        return (Regex.Replace(match.Groups[1].Value, @"\b(const|struct)\b|\s", ""), match.Groups[2].Value);
    }

    private static Type? StructOf(string name) => PublicStructs.GetValueOrDefault(name) ??
        Package.GetTypes().SingleOrDefault(type => Plain($"pawl{type.Name}") == Plain($"pawlNative{name[4..]}"));

    private static Type Underlying(Type type) => type.IsEnum ? type.GetEnumUnderlyingType() : type;

    /// <summary>Text, contexts, handles and callbacks are all nint.</summary>
    private static Type TypeOf(string cType)
    {
        if (cType.EndsWith("_callback", StringComparison.Ordinal) || cType is "char*" or "void*") return typeof(nint);
        if (!cType.EndsWith('*')) return Scalars.GetValueOrDefault(cType) ?? StructOf(cType)!;
        bool isHandle = Source.Contains($"typedef struct {cType[..^1]} {cType[..^1]};", StringComparison.Ordinal);
        return isHandle ? typeof(nint) : TypeOf(cType[..^1]).MakePointerType();
    }

    private static void CheckSignature(MethodInfo method, string result, string parameters)
    {
        string[] declared = parameters == "void" ? [] : parameters.Split(',');
        Check.Equal(TypeOf(result), Underlying(method.ReturnType), $"the result of {method.Name}");
        Check.Equal(
            string.Join(", ", declared.Select(parameter => TypeOf(Declared(parameter).Type))),
            string.Join(", ", method.GetParameters().Select(parameter => parameter.ParameterType)),
            method.Name);
    }

    private static void CheckInC(Dictionary<string, long> expected)
    {
        using var folder = new TemporaryFolder();
        File.WriteAllLines(folder["print.c"], [
            .. Headers.Select(header => $"#include \"{header}\""),
            "#include <stdio.h>",
            "int main(void) {",
            .. expected.Keys.Select(expression => $"printf(\"%lld\\n\", (long long)({expression}));"),
            "}",
        ]);
        Fixtures.Output("cc", [.. IncludeFolders.Select(at => $"-I{at}"), folder["print.c"], "-o", folder["print"]]);
        string[] lines = Fixtures.Output(folder["print"]).Split('\n', StringSplitOptions.RemoveEmptyEntries);
        Check.Equal(expected.Count, lines.Length);
        foreach (((string expression, long value), string line) in expected.Zip(lines))
        {
            Check.Equal(long.Parse(line, CultureInfo.InvariantCulture), value, $"C#'s {expression}");
        }
    }
}
