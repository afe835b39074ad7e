#nullable enable
using System;

namespace Pawl
{
    /// <summary>Why a call or a command failed.</summary>
    public enum ErrorCode
    {
        /// <summary>It did not fail.</summary>
        Ok,

        /// <summary>Malformed or contradictory.</summary>
        Invalid,

        /// <summary>A number is out of its range.</summary>
        OutOfRange,

        /// <summary>A stale or unknown id or name, or a world that is not loaded.</summary>
        NotFound,

        /// <summary>The name or id is in use.</summary>
        Taken,

        /// <summary>A setting meant for another kind of joint, or a call that does not suit this object now.</summary>
        Misuse,

        /// <summary>Past a stated size, quota or rate, or out of memory.</summary>
        Limit,

        /// <summary>The player may not do it.</summary>
        Forbidden,

        /// <summary>The server already had this command.</summary>
        Duplicate,

        /// <summary>The game's rules refused it.</summary>
        Vetoed,

        /// <summary>Made by or for another version.</summary>
        WrongVersion,

        /// <summary>Damaged data.</summary>
        Corrupt,

        /// <summary>A file or connection failed.</summary>
        IO,
    }

    /// <summary>The library refused a call.</summary>
    public class PawlException : Exception
    {
        /// <summary>Makes one with the library's code and reason.</summary>
        public PawlException(ErrorCode code, string message, Exception? innerException = null)
            : base(message, innerException) => Code = code;

        /// <summary>The kind of failure.</summary>
        public ErrorCode Code { get; }
    }

    /// <summary>
    /// A native library is missing, or is not one that this package can use. The message has the cure.
    /// </summary>
    public sealed class PawlLibraryException : PawlException
    {
        internal PawlLibraryException(ErrorCode code, string message, Exception? innerException = null)
            : base(code, message, innerException)
        {
        }
    }
}
