#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;

namespace Pawl.Interop
{
    /// <summary>The C API, and the values that cross it.</summary>
    internal static unsafe partial class Native
    {
        public const string Library = "pawl_c";
        public const string ServerLibrary = "pawl_server_c";
        public const ulong NextTick = ulong.MaxValue;

        private const CallingConvention Cdecl = CallingConvention.Cdecl;
        private const long TicksPerMicro = TimeSpan.TicksPerMillisecond / 1000;

        public static string LastError => String(pawl_last_error());

        public static void Check(ErrorCode code)
        {
            if (code != ErrorCode.Ok) throw new PawlException(code, LastError);
        }

        /// <summary>As <see cref="Check"/>, but what is not there is no failure.</summary>
        public static bool Found(ErrorCode code)
        {
            if (code == ErrorCode.NotFound) return false;
            Check(code);
            return true;
        }

        public static nuint Size<T>() where T : unmanaged => (nuint)sizeof(T);

        public static int Bool(bool value) => value ? 1 : 0;

        public static long Micros(TimeSpan time) =>
            (time == Timeout.InfiniteTimeSpan ? TimeSpan.MaxValue : time).Ticks / TicksPerMicro;

        public static TimeSpan FromMicros(long micros) => TimeSpan.FromTicks(micros * TicksPerMicro);

        public static int TextLength(nint text)
        {
            int length = 0;
            while (text != 0 && ((byte*)text)[length] != 0) length++;
            return length;
        }

        public static string String(nint text)
        {
            int length = TextLength(text);
            return length == 0 ? "" : Encoding.UTF8.GetString((byte*)text, length);
        }
    }
}
