// Checks values against their field lists. All of these throw Error.
#pragma once

#include "pawl/commands.hpp"

namespace pawl {

void validateFields(const WorldSettings& settings);
void validateFields(const JointSettings& settings);
void validateFields(const ShapeDef& shape);
void validateNumber(std::string_view name, double value, Range range);
/// Text must be UTF-8, with no control characters.
void validateText(std::string_view name, std::string_view text, std::size_t maxBytes);

}  // namespace pawl
