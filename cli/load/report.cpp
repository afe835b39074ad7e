#include "load/report.hpp"

#include <cmath>
#include <ctime>
#include <iomanip>
#include <sstream>

#include "output/print.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::cli {
namespace {

/// It is left out if the run has no such thing to measure.
struct Figure {
    std::string_view key;
    std::string_view label;
    Optional<double> value;
    int decimals = 0;
};

Optional<double> growth(const LoadReport& report, const std::string& series) {
    const Optional<double> before = report.before.find(series);
    const Optional<double> after = report.after.find(series);
    return before && after ? Optional<double>(*after - *before) : std::nullopt;
}

Optional<double> divided(Optional<double> value, double divisor) {
    return value ? Optional<double>(*value / divisor) : std::nullopt;
}

/// The lowest bound of the server's histogram that `share` of the ticks started within.
Optional<double> latenessMillis(const LoadReport& report, double share) {
    const double ticks = growth(report, "pawl_tick_lateness_seconds_count").value_or(0);
    std::map<double, double> before = report.before.lateness();
    for (const auto& [bound, count] : report.after.lateness()) {
        if (ticks > 0 && std::isfinite(bound) && count - before[bound] >= share * ticks) {
            return 1e3 * bound;
        }
    }
    return std::nullopt;
}

/// `bound`, in seconds, is one of the histogram's.
Optional<double> percentLaterThan(const LoadReport& report, double bound) {
    const double ticks = growth(report, "pawl_tick_lateness_seconds_count").value_or(0);
    if (ticks <= 0) return std::nullopt;
    return 100 * (1 - (report.after.lateness()[bound] - report.before.lateness()[bound]) / ticks);
}

Optional<double> delayMillis(const DelayHistogram& delays, double share) {
    if (delays.count() == 0) return std::nullopt;
    return 1e3 * delays.percentile(share).count();
}

std::vector<Figure> figuresOf(const LoadReport& report) {
    const ClientFigures& clients = report.clients;
    const DelayHistogram& delays = clients.commandToTick;
    const double seconds = report.measured.count();
    const double sampled = Seconds(report.after.at - report.before.at).count();
    const auto real = [](std::uint64_t count) { return static_cast<double>(count); };
    return {
        {"rooms", "rooms", report.rooms},
        {"clients", "clients", report.rooms * report.clientsInRoom},
        {"seconds", "seconds measured", seconds, 1},
        {"ticks_per_second", "ticks a second",
         divided(growth(report, "pawl_ticks_total"), sampled)},
        {"slowest_room_hertz", "ticks a second in the slowest room", clients.slowestTickRate, 2},
        {"overruns", "ticks a whole period late", growth(report, "pawl_tick_overruns_total")},
        {"lateness_p50_ms", "tick start lateness, p50 within (ms)", latenessMillis(report, 0.5), 2},
        {"lateness_p99_ms", "tick start lateness, p99 within (ms)", latenessMillis(report, 0.99),
         2},
        {"over_2_ms_late_percent", "% of ticks over 2 ms late", percentLaterThan(report, 0.002), 2},
        {"commands_per_second", "commands answered a second", real(delays.count()) / seconds},
        {"command_p50_ms", "command to tick, p50 (ms)", delayMillis(delays, 0.5), 2},
        {"command_p99_ms", "command to tick, p99 (ms)", delayMillis(delays, 0.99), 2},
        {"command_max_ms", "command to tick, longest (ms)", delayMillis(delays, 1), 2},
        {"received_mb_per_second", "MB received a second",
         real(clients.bytesReceived) / 1e6 / seconds, 2},
        {"server_cores", "cores used by the server",
         divided(growth(report, "process_cpu_seconds_total"), sampled), 3},
        {"server_mb", "MB used by the server",
         divided(report.after.find("process_resident_memory_bytes"), 1e6)},
        {"generator_cores", "cores used by this generator",
         (report.after.ownTime - report.before.ownTime).count() / sampled, 3},
        {"refused", "commands refused", real(clients.refused)},
        {"unanswered", "commands unanswered", real(clients.unanswered)},
        {"dropped", "clients dropped", real(clients.dropped)},
    };
}

std::string fixed(double value, int decimals) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(decimals) << value;
    return text.str();
}

}  // namespace

LoadSample::LoadSample(const std::string& metrics)
    : ownTime(static_cast<double>(std::clock()) / CLOCKS_PER_SEC) {
    std::istringstream lines(metrics);
    for (std::string line; std::getline(lines, line);) {
        const std::size_t space = line.rfind(' ');
        if (line.starts_with('#') || space == std::string::npos) continue;
        const double value = std::strtod(line.c_str() + space, nullptr);
        if (std::isfinite(value)) series_[line.substr(0, space)] = value;
    }
}

Optional<double> LoadSample::find(const std::string& series) const {
    const auto found = series_.find(series);
    return found == series_.end() ? std::nullopt : Optional<double>(found->second);
}

std::map<double, double> LoadSample::lateness() const {
    constexpr std::string_view prefix = "pawl_tick_lateness_seconds_bucket{le=\"";
    std::map<double, double> counts;
    for (const auto& [series, count] : series_) {
        if (series.starts_with(prefix)) {
            counts[std::strtod(series.c_str() + prefix.size(), nullptr)] = count;
        }
    }
    return counts;
}

std::string LoadReport::json() const {
    protocol::JsonWriter json;
    json.beginObject();
    for (const Figure& figure : figuresOf(*this)) {
        if (figure.value) json.key(figure.key).raw(fixed(*figure.value, figure.decimals));
    }
    if (!clients.firstFault.empty()) json.member("first_fault", clients.firstFault);
    return json.endObject().str();
}

std::string LoadReport::text() const {
    std::ostringstream text;
    for (const Figure& figure : figuresOf(*this)) {
        if (!figure.value) continue;
        text << (text.tellp() > 0 ? "\n" : "") << std::setw(10)
             << fixed(*figure.value, figure.decimals) << "  " << figure.label;
    }
    if (!clients.firstFault.empty())
        text << "\nThe first fault: " << protocol::printable(clients.firstFault);
    return text.str();
}

}  // namespace pawl::cli
