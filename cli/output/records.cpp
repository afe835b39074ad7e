#include "output/records.hpp"

#include <utility>

#include "output/print.hpp"

namespace pawl::cli {

void RecordPrinter::addTo(Subcommand& command) {
    command
        .option("--every", every_, "Print a record at each multiple of K, as well as at the end", 1)
        .valueName("K");
    command.jsonFlag(json_);
}

void RecordPrinter::afterStep(const World& world, std::span<const Event> events) {
    writer_.addEvents(world, events);
    upToDate_ = false;
    if (every_ != 0 && world.tick() % every_ == 0) {
        finish(world);
    }
}

void RecordPrinter::finish(const World& world) {
    if (!std::exchange(upToDate_, true)) {
        printLine(json_ ? writer_.takeJson(world) : writer_.takeText(world));
    }
}

}  // namespace pawl::cli
