#include "admin/route_call.hpp"

#include <algorithm>

namespace pawl::server {

HttpResponse respond(const protocol::JsonWriter& json, int status) {
    return {status, json.str() + "\n"};
}

HttpResponse download(const Bytes& bytes) {
    return {200, std::string(protocol::asText(bytes)), "application/octet-stream"};
}

void refuseRoute(const HttpRequest& request, std::string_view advice) {
    throw Error(ErrorCode::notFound, "no such route: " + request.method + " " +
                                         protocol::quote(request.path) + "; " +
                                         std::string(advice));
}

bool isWholeNumber(const std::string& text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string::npos;
}

void Query::allowQuery(std::initializer_list<std::string_view> names) const {
    for (const auto& [name, value] : query_) {
        if (std::ranges::count(names, name) == 0 || query_.count(name) > 1) {
            throw Error(ErrorCode::invalid,
                        "unknown or repeated query parameter " + protocol::quote(name));
        }
    }
}

Optional<std::string> Query::parameter(const std::string& name) const {
    const auto found = query_.find(name);
    return found == query_.end() ? std::nullopt : Optional<std::string>(found->second);
}

bool Query::flag(const std::string& name) const {
    const std::string text = parameter(name).value_or("false");
    if (text != "true" && text != "false") {
        throw Error(ErrorCode::invalid, name + " must be true or false");
    }
    return text == "true";
}

}  // namespace pawl::server
