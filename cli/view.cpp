#include <atomic>
#include <csignal>
#include <thread>

#include "input/scenes.hpp"
#include "output/progress.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/viewer/routes.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

struct ViewOptions {
    std::string path;
    std::uint16_t port = 0;
    std::optional<Tick> ticks;
    Optional<double> pixelsPerMetre;
    bool json = false;
};

std::atomic<bool> stopping = false;

void noteStop(int /*signal*/) {
    stopping = true;
}

void announce(const ViewOptions& options, std::uint16_t port) {
    const std::string url = "http://127.0.0.1:" + std::to_string(port) + "/";
    protocol::JsonWriter json;
    json.beginObject().member("http_port", port).member("url", url).endObject();
    printLine(options.json ? json.str() : "Open " + url + " in a browser; Ctrl-C stops it", true);
}

viewer::OnTick showProgress(Tick first, Tick last) {
    return std::bind_front(&Progress::update, std::make_shared<Progress>(first, last));
}

Exit view(const ViewOptions& options) {
    // A browser may hang up in the middle of an answer.
    static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
    const server::HttpServer http(
        {"127.0.0.1", options.port},
        viewer::openRoutes(options.path,
                           {options.ticks, printNotice, showProgress, options.pixelsPerMetre}));
    // Until now a signal ended the program at once, even while a long recording was opening.
    for (const int signal : {SIGINT, SIGTERM}) static_cast<void>(std::signal(signal, noteStop));
    announce(options, http.port());
    while (!stopping) std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return Exit::success;
}

}  // namespace

void addView(Subcommand& pawl) {
    const auto options = std::make_shared<ViewOptions>();
    Subcommand command = pawl.subcommand(
        "view", "Play, step and scrub a journal, desync bundle, snapshot or scene in a browser");
    command.option("FILE", options->path, "The file, or a journal's folder").required();
    command.option("--port,--http-port", options->port, "On 127.0.0.1; 0 picks a free one");
    command.option("--ticks", options->ticks,
                   "How far to run a scene or snapshot [30 s], or a bundle past its end [5 s]", 0,
                   10'000'000);
    addScaleOption(command, options->pixelsPerMetre);
    command.jsonFlag(options->json);
    command.footer("Examples:\n  pawl view data/main\n  pawl view examples/scenes/clockwork.json");
    command.action([options] { return view(*options); });
}

}  // namespace pawl::cli
