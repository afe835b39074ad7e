#nullable enable
using System;
using System.Runtime.InteropServices;
using Pawl.Interop;

namespace Pawl
{
    /// <summary>The native library, pawl_c, that this package calls.</summary>
    public static unsafe class PawlLibrary
    {
        /// <summary>The version of the C API that this package needs. A later one will do.</summary>
        public const uint RequiredApiVersion = 3;

        private const string Cure =
            "Use the libraries that came with this package: runtimes/RID/native in the NuGet package, or Plugins in " +
            "the Unity package. For another platform, build them with Pawl's scripts/build-native, and put them " +
            "beside the program.";

        private static volatile bool loaded;

        /// <summary>The release, simulation revision, compiler and platform, for people.</summary>
        public static string Build
        {
            get
            {
                EnsureLoaded();
                return Native.String(Native.pawl_build());
            }
        }

        /// <summary>Whether clients can use TLS.</summary>
        public static bool HasTls
        {
            get
            {
                EnsureLoaded();
                return Native.pawl_has_tls() != 0;
            }
        }

        /// <summary>
        /// Loads and checks the library. All that needs it calls this, so call it only to fail early.
        /// </summary>
        /// <exception cref="PawlLibraryException">It is missing, too old or for another processor.</exception>
        public static void EnsureLoaded()
        {
            if (loaded) return;
            uint version = Probe(Native.Library, () => Native.pawl_api_version(), "");
            if (version < RequiredApiVersion)
            {
                throw new PawlLibraryException(
                    ErrorCode.WrongVersion,
                    $"The native library {Native.Library} that was loaded has API version {version}, and this " +
                    $"package needs {RequiredApiVersion} or later. Remove the old copy. {Cure}");
            }
            loaded = true;
        }

        internal static void EnsureServerLoaded()
        {
            // The server's library finds its pawl_c among those that are loaded.
            EnsureLoaded();
            const string needs =
                " It is packed for Linux only, and needs the system libraries that Pawl's docs/install.md lists.";
            Native.Check(Probe(Native.ServerLibrary, ProbeServer, needs));
        }

        internal static void CheckServerStart(ErrorCode code)
        {
            // A journal of a later format has the same code, and another cure.
            if (code == ErrorCode.WrongVersion && Native.LastError.Contains(Native.ServerLibrary))
            {
                throw new PawlLibraryException(code, $"The native libraries do not match: {Native.LastError}. {Cure}");
            }
            Native.Check(code);
        }

        private static ErrorCode ProbeServer()
        {
            NativeServerOptions options;
            return Native.pawl_default_server_options(&options, Native.Size<NativeServerOptions>());
        }

        private static T Probe<T>(string library, Func<T> call, string needs)
        {
            try
            {
                return call();
            }
            catch (Exception cause) when (cause is DllNotFoundException || cause is BadImageFormatException)
            {
                throw new PawlLibraryException(
                    ErrorCode.NotFound,
                    $"The native library {library} could not be loaded in this " +
                    $"{RuntimeInformation.ProcessArchitecture} process: it is missing, is for another platform, or " +
                    $"lacks a library of its own.{needs} {Cure} The loader said: {cause.Message}",
                    cause);
            }
            catch (EntryPointNotFoundException cause)
            {
                throw new PawlLibraryException(
                    ErrorCode.WrongVersion,
                    $"The native library {library} that was loaded is not Pawl's. {Cure}",
                    cause);
            }
        }
    }
}
