#nullable enable
using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using System.Text;

namespace Pawl.Interop
{
    /// <summary>
    /// A game's callbacks, and the ways in to them from native code. Those are static methods that find this object by
    /// a GCHandle, as ahead-of-time compilers require. No exception leaves them.
    /// </summary>
    internal sealed unsafe class Callbacks : IDisposable
    {
        // The fields keep the delegates, and so their entry points, alive.
        private static readonly TickCallback TickDelegate = OnTick;
        private static readonly RulesCallback RulesDelegate = OnBeforeStep;
        private static readonly VetoCallback VetoDelegate = OnVeto;
        private static readonly LogCallback LogDelegate = OnLog;
        private static readonly ReadCallback ReadDelegate = OnRead;
        private static readonly nint TickPointer = Marshal.GetFunctionPointerForDelegate(TickDelegate);
        private static readonly nint VetoPointer = Marshal.GetFunctionPointerForDelegate(VetoDelegate);
        private static readonly nint LogPointer = Marshal.GetFunctionPointerForDelegate(LogDelegate);

        [ThreadStatic]
        private static Callbacks? running;

        // As many as have ever been in use at once, which is at most one for each room thread.
        private readonly Stack<Game> idleGames = new Stack<Game>();
        private GCHandle self;

        public Callbacks(Action<Exception> onError)
        {
            OnError = onError ?? throw new ArgumentNullException(nameof(onError));
            self = GCHandle.Alloc(this);
        }

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void TickCallback(nint context, nint confirmed, ulong tick, ulong hash);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void RulesCallback(nint context, nint game, nint world, ulong tick);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate int VetoCallback(
            nint context, nint room, nint world, uint player, nint json, nint reason, nuint reasonSize);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void LogCallback(nint context, int level, nint line);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void ReadCallback(nint context, nint world, ulong tick);

        public static nint RulesPointer { get; } = Marshal.GetFunctionPointerForDelegate(RulesDelegate);
        public static nint ReadEntry { get; } = Marshal.GetFunctionPointerForDelegate(ReadDelegate);

        public Action<Exception> OnError { get; }
        public Action<ulong, ulong>? Tick { get; set; }
        public IRules? Rules { get; set; }
        public Veto? Veto { get; set; }
        public Action<LogSeverity, string>? Log { get; set; }
        public Action<World>? Read { get; set; }

        /// <summary>Is kept from the collector until the callbacks are disposed.</summary>
        public object? Root { get; set; }

        public nint Context => GCHandle.ToIntPtr(self);
        public nint TickEntry => Tick == null ? 0 : TickPointer;
        public nint RulesEntry => Rules == null ? 0 : RulesPointer;
        public nint VetoEntry => Veto == null ? 0 : VetoPointer;
        public nint LogEntry => Log == null ? 0 : LogPointer;
        public bool RunningOnThisThread => running == this;

        public static void WriteToStandardError(Exception exception) => Console.Error.WriteLine(exception);

        /// <summary>
        /// Runs a native function that lends a world, and throws whatever <paramref name="read"/> threw.
        /// </summary>
        public static T ReadWorld<T>(Func<World, T> read, Func<nint, ErrorCode> lend)
        {
            if (read == null) throw new ArgumentNullException(nameof(read));
            T result = default!;
            ExceptionDispatchInfo? failure = null;
            using var callbacks = new Callbacks(exception => failure = ExceptionDispatchInfo.Capture(exception));
            callbacks.Read = world => result = read(world);
            Native.Check(lend(callbacks.Context));
            failure?.Throw();
            return result;
        }

        public void Dispose()
        {
            self.Free();
            while (idleGames.Count > 0) idleGames.Pop().Free();
        }

        [MonoPInvokeCallback(typeof(TickCallback))]
        private static void OnTick(nint context, nint confirmed, ulong tick, ulong hash)
        {
            using var call = new Call(context);
            try
            {
                call.Target.Tick!(tick, hash);
            }
            catch (Exception exception)
            {
                call.Target.Report(exception);
            }
        }

        [MonoPInvokeCallback(typeof(RulesCallback))]
        private static void OnBeforeStep(nint context, nint game, nint world, ulong tick)
        {
            using var call = new Call(context);
            try
            {
                using var loan = new Loan(call.Target, game, world, tick);
                call.Target.Rules!.BeforeStep(loan.Game);
            }
            catch (Exception exception)
            {
                call.Target.Report(exception);
                Fail(game, exception);
            }
        }

        [MonoPInvokeCallback(typeof(VetoCallback))]
        private static int OnVeto(
            nint context, nint room, nint world, uint player, nint json, nint reason, nuint reasonSize)
        {
            using var call = new Call(context);
            string? refusal;
            try
            {
                using var loan = new Loan(call.Target, 0, world, 0);
                World lent = loan.Game.World;
                refusal = call.Target.Veto!(lent.Arena.Text(room), lent, player, lent.Arena.Text(json));
            }
            catch (Exception exception)
            {
                call.Target.Report(exception);
                // The exception may hold a secret, so the player is not shown it.
                refusal = "the game could not check this command";
            }
            if (refusal != null) WriteText(refusal, new Span<byte>((void*)reason, (int)reasonSize));
            return Native.Bool(refusal != null);
        }

        [MonoPInvokeCallback(typeof(LogCallback))]
        private static void OnLog(nint context, int level, nint line)
        {
            using var call = new Call(context);
            try
            {
                call.Target.Log!((LogSeverity)level, Native.String(line));
            }
            catch (Exception exception)
            {
                call.Target.Report(exception);
            }
        }

        [MonoPInvokeCallback(typeof(ReadCallback))]
        private static void OnRead(nint context, nint world, ulong tick)
        {
            using var call = new Call(context);
            try
            {
                using var loan = new Loan(call.Target, 0, world, tick);
                call.Target.Read!(loan.Game.World);
            }
            catch (Exception exception)
            {
                call.Target.Report(exception);
            }
        }

        private static void Fail(nint game, Exception exception)
        {
            const int messageBytes = 1024;
            byte* message = stackalloc byte[messageBytes];
            string text;
            try
            {
                text = $"{exception.GetType().Name}: {exception.Message}";
            }
            catch (Exception)
            {
                // Message is the game's code too.
                text = "the rules threw an exception";
            }
            WriteText(text, new Span<byte>(message, messageBytes));
            Native.pawl_game_fail(game, (nint)message);
        }

        /// <summary>Writes as many whole characters as fit, and a zero.</summary>
        private static void WriteText(string text, Span<byte> destination)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(text);
            int length = Math.Min(bytes.Length, destination.Length - 1);
            while (length < bytes.Length && (bytes[length] & 0xC0) == 0x80) length--;
            bytes.AsSpan(0, length).CopyTo(destination);
            destination[length] = 0;
        }

        private void Report(Exception exception)
        {
            try
            {
                OnError(exception);
            }
            catch (Exception)
            {
                // There is nobody left to tell, and unwinding native frames would end the process.
            }
        }

        private readonly ref struct Call
        {
            private readonly Callbacks? outer;

            public Call(nint context)
            {
                Target = (Callbacks)GCHandle.FromIntPtr(context).Target!;
                outer = running;
                running = Target;
            }

            public Callbacks Target { get; }

            public void Dispose() => running = outer;
        }

        private readonly ref struct Loan
        {
            private readonly Stack<Game> idle;

            public Loan(Callbacks owner, nint game, nint world, ulong tick)
            {
                idle = owner.idleGames;
                lock (idle) Game = idle.Count > 0 ? idle.Pop() : new Game();
                Game.Lend(game, world, tick);
            }

            public Game Game { get; }

            public void Dispose()
            {
                Game.World.TakeBack();
                lock (idle) idle.Push(Game);
            }
        }
    }
}
