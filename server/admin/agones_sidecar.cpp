#include "admin/agones_sidecar.hpp"

#include <httplib.h>

#include <charconv>
#include <nlohmann/json.hpp>

namespace pawl::server {
namespace {

constexpr const char* counterPath = "/v1beta1/counters/rooms";

/// The text or the whole number at a JSON Pointer, as text. Empty if there is none.
std::string valueAt(const Optional<std::string>& body, const char* pointer) {
    try {
        const auto document = nlohmann::json::parse(body.value_or("{}"));
        const nlohmann::json& value = document.at(nlohmann::json::json_pointer(pointer));
        return value.is_number_integer() ? value.dump() : value.get<std::string>();
    } catch (const nlohmann::json::exception&) {
        return {};
    }
}

Optional<std::int64_t> wholeNumber(const std::string& text) {
    std::int64_t value = 0;
    const bool read =
        std::from_chars(text.data(), text.data() + text.size(), value).ec == std::errc();
    return read && value >= 0 ? Optional<std::int64_t>(value) : std::nullopt;
}

/// Protocol Buffers' JSON has 64-bit numbers as strings.
std::string update(std::string_view field, std::int64_t value) {
    return protocol::JsonWriter()
        .beginObject()
        .member(field, std::to_string(value))
        .endObject()
        .str();
}

}  // namespace

bool AgonesSidecar::post(const std::string& path) {
    return call("POST", path, "{}").has_value();
}

AgonesGameServer AgonesSidecar::gameServer() {
    const Optional<std::string> body = call("GET", "/gameserver");
    return {valueAt(body, "/status/state") == "Allocated",
            valueAt(body, "/object_meta/labels/pawl~1retiring") == "true"};
}

AgonesCounter AgonesSidecar::counter() {
    const Optional<std::string> body = call("GET", counterPath);
    return {wholeNumber(valueAt(body, "/count")), wholeNumber(valueAt(body, "/capacity"))};
}

bool AgonesSidecar::addToCounter(std::int64_t difference) {
    return call("PATCH", counterPath, update("countDiff", difference)).has_value();
}

bool AgonesSidecar::setCapacity(std::int64_t capacity) {
    return call("PATCH", counterPath, update("capacity", capacity)).has_value();
}

Optional<std::string> AgonesSidecar::call(const std::string& method, const std::string& path,
                                          const std::string& body) {
    httplib::Client client("localhost", port_);
    client.set_connection_timeout(1);
    client.set_read_timeout(1);
    client.set_write_timeout(1);
    httplib::Request request;
    request.method = method;
    request.path = path;
    request.body = body;
    request.set_header("Content-Type", "application/json");
    const httplib::Result result = client.send(request);

    const std::string name = method + " " + path;
    if (result && result->status == 200) {
        if (failing_.erase(name) > 0) log_.write(LogLevel::info, "Agones now takes " + name);
        return result->body;
    }
    if (failing_.insert(name).second) {
        const std::string cause = result ? "status " + std::to_string(result->status) + ", " +
                                               protocol::quote(valueAt(result->body, "/message"))
                                         : "no answer on port " + std::to_string(port_);
        log_.write(LogLevel::warning,
                   "Agones did not take " + name + " (" + cause + "); trying on");
    }
    return std::nullopt;
}

}  // namespace pawl::server
