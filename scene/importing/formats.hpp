// What pawl::protocol knows of Tiled's files. Reading them takes an XML parser and zlib, so that is
// left to pawl::tiled, and other programs need neither.
#pragma once

#include "json/document.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/xml.hpp"

namespace pawl::protocol {

/// A map, a tileset, a template or a world, in JSON.
bool isTiledFile(const Document& document);
/// A Pawl scene or a R.U.B.E. export.
Scene readScene(const Document& document);

}  // namespace pawl::protocol
