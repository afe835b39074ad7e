#nullable enable
using System.Collections.Generic;
using System.Threading;

namespace Pawl.Interop
{
    /// <summary>
    /// Admits one thread at a time to native objects that share state, such as an offline room and its clients. The
    /// finalizer's thread waits its turn too.
    /// </summary>
    internal sealed class Gate
    {
        private readonly Stack<Handle> toDestroy = new Stack<Handle>();
        private int depth;

        public void Enter()
        {
            Monitor.Enter(toDestroy);
            depth++;
        }

        public void Exit()
        {
            while (depth == 1 && toDestroy.Count > 0) toDestroy.Pop().Destroy();
            depth--;
            Monitor.Exit(toDestroy);
        }

        /// <summary>Destroys it now, or from within a callback as soon as the outermost call has returned.</summary>
        public void Destroy(Handle handle)
        {
            Enter();
            toDestroy.Push(handle);
            Exit();
        }
    }
}
