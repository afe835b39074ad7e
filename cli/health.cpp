// pawl health: a probe for containers that have no curl.
#include <memory>

#include "admin/client.hpp"
#include "pawl/protocol/json.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

struct HealthOptions {
    AdminClient client;
    bool ready = false;
    bool json = false;
};

Exit checkHealth(const HealthOptions& options) {
    ProbeAnswer answer;
    try {
        answer = options.client.probe(options.ready ? "/readyz" : "/healthz");
    } catch (const Error& error) {
        // Docker gives a meaning only to the statuses 0 and 1.
        answer.text = error.what();
    }
    protocol::JsonWriter json;
    json.beginObject().member("ok", answer.ok).member("message", answer.text).endObject();
    printLine(options.json ? json.str() : answer.text);
    return answer.ok ? Exit::success : Exit::refuted;
}

}  // namespace

void addHealth(Subcommand& pawl) {
    auto options = std::make_shared<HealthOptions>();
    Subcommand command = pawl.subcommand("health", "Ask a server whether it is healthy");
    command.flag("--ready", options->ready, "Ask whether it is ready instead");
    options->client.addAddressTo(command);
    command.jsonFlag(options->json);
    command.footer(
        "Without --server it asks the server that the PAWL_* variables and the config file\n"
        "describe. The exit status is 0 for yes, and 1 for anything else.");
    command.action([options] { return checkHealth(*options); });
}

}  // namespace pawl::cli
