#include "admin/rules_routes.hpp"

#include "admin/route_call.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/rules/lua_rules.hpp"

namespace pawl::server {

protocol::RulesFile uploadedRules(const HttpRequest& request) {
    const Query query(request);
    query.allowQuery({"name"});
    return rules::readRulesFile(query.parameter("name").value_or(""),
                                request.readBody(rules::maxSavedFileBytes));
}

protocol::RulesFile rulesFromJson(const std::string& json) {
    const bool isText = json.ends_with('"');
    const protocol::RulesFile file = protocol::readJson(isText ? "{\"text\":" + json + "}" : json,
                                                        "rules", protocol::RulesFile{});
    return rules::readRulesFile(file.name, file.text);
}

HttpResponse downloadRules(protocol::RulesFile file) {
    if (file.text.empty()) throw Error(ErrorCode::notFound, "the room has no Lua rules");
    return {200, std::move(file.text), "text/plain; charset=utf-8"};
}

}  // namespace pawl::server
