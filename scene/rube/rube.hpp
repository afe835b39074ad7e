// The JSON export of R.U.B.E., the Box2D editor. docs/rube.md says what each field becomes.
#pragma once

#include "json/document.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::protocol::rube {

/// Whether the editor wrote it, as an export or as its own save file.
bool recognizes(const Document& document);
/// Throws Error for a save file, or for an export that is damaged.
Scene readExport(const Document& document);

}  // namespace pawl::protocol::rube
