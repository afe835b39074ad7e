// SIGINT and SIGTERM, for a subcommand that has to clean up before it ends.
#pragma once

namespace pawl::cli {

/// Keeps both signals pending, so that they no longer end the process. Call it before any thread
/// starts, since a thread inherits this.
void deferStopSignals();
bool isStopSignalPending();
/// Blocks until one is pending, and clears it.
void waitForStopSignal();

}  // namespace pawl::cli
