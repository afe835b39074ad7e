// Reads the JSON answers of a server's admin API. Each function throws Error on any other text.
#pragma once

#include <string>

namespace pawl::cli {

/// Of a request that failed.
std::string errorMessage(const std::string& json);
/// For people: the rooms, replies and players in a response.
std::string describeResponse(const std::string& json);
/// The response has a reply that is a refusal.
bool hasRefusal(const std::string& json);

}  // namespace pawl::cli
