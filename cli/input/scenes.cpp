#include "input/scenes.hpp"

#include "output/print.hpp"
#include "pawl/protocol/bundle.hpp"
#include "pawl/protocol/storage.hpp"

namespace pawl::cli {

protocol::Scene loadScene(const std::string& path) {
    const Bytes bytes = protocol::readFile(path, protocol::maxJsonBytes);
    if (protocol::identifyFile(bytes) != protocol::FileType::other) {
        throw Error(ErrorCode::invalid,
                    path + ": this is a recording and not a JSON scene; try `pawl inspect`");
    }
    protocol::Scene scene = protocol::readScene(protocol::asText(bytes), path);
    for (const std::string& warning : scene.warnings) {
        printNotice(warning);
    }
    return scene;
}

void ScriptPlayer::reportRefusals(const TickResult& result) const {
    for (const std::string& refusal : describeRefusals(result)) {
        printNotice(refusal);
    }
}

}  // namespace pawl::cli
