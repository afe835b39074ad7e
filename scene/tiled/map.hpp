// A whole map, as a scene.
#pragma once

#include "pawl/tiled/scene.hpp"
#include "tiled/element.hpp"

namespace pawl::tiled {

/// Throws Error for any other of Tiled's files, or a map that is damaged or not orthogonal.
Scene readMap(const Document& document, const Options& options);

}  // namespace pawl::tiled
