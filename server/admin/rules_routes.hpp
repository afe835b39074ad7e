// A room's Lua rules, as the admin API takes and gives them. Each function throws Error.
#pragma once

#include "pawl/protocol/ticks.hpp"
#include "pawl/server/http.hpp"

namespace pawl::server {

/// The body is the file, and the query may name it.
protocol::RulesFile uploadedRules(const HttpRequest& request);
/// The file's text as a string, or an object with `name` and `text`.
protocol::RulesFile rulesFromJson(const std::string& json);
HttpResponse downloadRules(protocol::RulesFile file);

}  // namespace pawl::server
