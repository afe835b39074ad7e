#include "pawl/replay/verify.hpp"

namespace pawl::replay {

Verification verify(Replayer& replayer, Tick to,
                    const std::function<void(const Replayer&)>& visit) {
    Verification found;
    do {
        if (visit) {
            visit(replayer);
        }
        if (replayer.isCheckable()) {
            found.matches = replayer.matches();
            found.checkedTicks += found.matches && replayer.record() != nullptr ? 1 : 0;
        }
    } while (found.matches && replayer.world().tick() < to && replayer.next());
    return found;
}

}  // namespace pawl::replay
