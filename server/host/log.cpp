#include "host/log.hpp"

#include <spdlog/async_logger.h>
#include <spdlog/details/thread_pool.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <array>
#include <ctime>

#include "core/log_text.hpp"

namespace pawl::server {
namespace {

/// RFC 3339, in UTC.
std::string timeNow() {
    const auto sinceEpoch = std::chrono::system_clock::now().time_since_epoch();
    const auto millis = std::chrono::duration_cast<std::chrono::milliseconds>(sinceEpoch).count();
    const std::time_t seconds = millis / 1000;
    std::tm parts{};
    ::gmtime_r(&seconds, &parts);
    std::array<char, 32> text{};
    const std::size_t size = std::strftime(text.data(), text.size(), "%FT%T.", &parts);
    return std::string(text.data(), size) + std::to_string(1000 + millis % 1000).substr(1) + "Z";
}

std::string placed(const LogPlace& place, std::string_view message) {
    if (place.room.empty()) return escapeForLog(message);
    const std::string tick = place.tick ? " " + std::to_string(*place.tick) : "";
    return "[" + std::string(place.room) + tick + "] " + escapeForLog(message);
}

std::string wholeLine(LogFormat format, LogLevel level, const LogPlace& place,
                      std::string_view message) {
    if (format == LogFormat::text) {
        return timeNow() + " " + std::string(nameOf(level)) + " " + placed(place, message);
    }
    protocol::JsonWriter json;
    json.beginObject().member("time", timeNow()).member("level", nameOf(level));
    if (!place.room.empty()) json.member("room", place.room);
    if (place.tick) json.member("tick", *place.tick);
    return json.member("message", escapeForLog(message)).endObject().str();
}

/// On its own thread, and dropping the oldest lines, so that a full pipe cannot stall a room.
struct QueuedLogger {
    static constexpr std::size_t queuedLines = 4096;
    std::shared_ptr<spdlog::async_logger> logger;
    /// Last, so that the thread has ended before the logger goes.
    std::shared_ptr<spdlog::details::thread_pool> thread =
        std::make_shared<spdlog::details::thread_pool>(queuedLines, 1);
};

auto toStandardError(LogFormat format) {
    auto queued = std::make_shared<QueuedLogger>();
    queued->logger = std::make_shared<spdlog::async_logger>(
        "pawl", std::make_shared<spdlog::sinks::stderr_sink_mt>(), queued->thread,
        spdlog::async_overflow_policy::overrun_oldest);
    queued->logger->set_pattern("%v");
    return [queued, format](LogLevel level, const LogPlace& place, std::string_view message) {
        const std::string line = wholeLine(format, level, place, message);
        queued->logger->log(spdlog::level::info, spdlog::string_view_t(line));
    };
}

}  // namespace

std::string logLine(LogFormat format, LogLevel level, std::string_view message) {
    return wholeLine(format, level, {}, message);
}

Log::Log(const ServerOptions& options) : least_(options.logLevel) {
    if (!options.log) {
        sink_ = toStandardError(options.logFormat);
        return;
    }
    sink_ = [given = options.log](LogLevel level, const LogPlace& place, std::string_view message) {
        given(level, placed(place, message));
    };
}

void Log::write(LogLevel level, const LogPlace& place, std::string_view message) const {
    if (level >= least_) sink_(level, place, message);
}

}  // namespace pawl::server
