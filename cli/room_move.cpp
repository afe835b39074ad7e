#include "admin/move.hpp"
#include "pawl/protocol/json.hpp"
#include "subcommands.hpp"

namespace pawl::cli {
namespace {

struct MoveOptions {
    AdminClient source;
    SecretOption targetToken;
    MovePlan plan;
    bool json = false;
};

Exit moveAndPrint(const MoveOptions& options) {
    const AdminClient target =
        options.source.forServer(options.plan.targetUrl, options.targetToken.read());
    const MovedRoom moved = moveRoom(options.source, target, options.plan);
    const std::string& room = options.plan.room;
    protocol::JsonWriter json;
    json.beginObject().member("moved", room).member("to", moved.address).member("tick", moved.tick);
    printLine(options.json ? json.endObject().str()
                           : room + ": moved to " + moved.address + " at tick " +
                                 std::to_string(moved.tick));
    return Exit::success;
}

}  // namespace

void addRoomMove(Subcommand& room) {
    auto options = std::make_shared<MoveOptions>();
    Subcommand command = room.subcommand("move", "Move a room and its clients to another server");
    command.option("room", options->plan.room, "The room's name").required();
    command.option("to", options->plan.targetUrl, "The other server's HTTP port")
        .valueName("URL")
        .required();
    command
        .option("--address", options->plan.address,
                "Where clients reach the other server [the URL's host, and that server's port]")
        .valueName("HOST:PORT");
    command.option("--hold-ms", options->plan.holdMillis,
                   "The room goes on where it was if the move takes longer", 1, 600'000);
    options->source.addTo(command);
    options->targetToken.addTo(command, "to-admin-token", "PAWL_TO_ADMIN_TOKEN",
                               "The other server's, if it differs");
    command.jsonFlag(options->json);
    command.footer(
        "Example:\n  pawl room move arena http://10.0.0.2:7401 --address eu2.example.com:7400");
    command.action([options] { return moveAndPrint(*options); });
}

}  // namespace pawl::cli
