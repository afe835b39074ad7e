// play_journals [NAME=VALUE...] JOURNAL... checks the hash and the events of every tick.
//
//   simd=NAME     as `pawl run --simd`
//   host=MODE     the floating-point mode that the host has set: see HostMode
//   workers=N     splits the work as N threads would
//   start=middle  resumes from the last snapshot, in place of playing from the first
//   copy=FOLDER   records what this build computes, with its own snapshots
//
// It prints the number of ticks checked. The exit status is 0 if all agree, 1 if one does not, 2 on
// an error, and 3 if this processor lacks the instruction set.
#include <cfenv>
#include <iostream>
#include <map>

#include "journal_file.hpp"
#include "pawl/protocol/json.hpp"
#include "pawl/protocol/snapshot.hpp"

namespace pawl::protocol {
namespace {

enum class HostMode : std::uint8_t { ieee, flushToZero, upward, downward, towardZero };
constexpr auto namesOf(HostMode /*tag*/) {
    return nameList("ieee", "flush_to_zero", "upward", "downward", "toward_zero");
}

void setMode([[maybe_unused]] HostMode mode) {
#ifndef __wasm__
    constexpr std::array roundings{FE_TONEAREST, FE_TONEAREST, FE_UPWARD, FE_DOWNWARD,
                                   FE_TOWARDZERO};
    std::fesetround(roundings.at(static_cast<std::size_t>(mode)));
    const bool flush = mode == HostMode::flushToZero;
#endif
#if defined(__x86_64__)
    constexpr unsigned flushBits = 0x8040;  // Results, and inputs too.
    __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~flushBits) | (flush ? flushBits : 0));
#elif defined(__aarch64__)
    constexpr std::uint64_t flushBit = 1U << 24;
    std::uint64_t bits = 0;
    asm volatile("mrs %0, fpcr" : "=r"(bits));
    asm volatile("msr fpcr, %0" : : "r"((bits & ~flushBit) | (flush ? flushBit : 0)));
#endif
}

/// By how sums come out, so that a mode that was not set, or not put back, cannot pass.
HostMode modeInForce() {
    const volatile float one = 1;
    const volatile float tiny = 1e-20F;
    if (tiny * tiny == 0) return HostMode::flushToZero;
    if (one + tiny > 1) return HostMode::upward;
    if (-one - tiny < -1) return HostMode::downward;
    return one - tiny < 1 ? HostMode::towardZero : HostMode::ieee;
}

/// Stands in for threads that start in the host's mode, and finish in the reverse order.
class BackwardWorkers final : public Workers {
public:
    BackwardWorkers(unsigned count, HostMode mode) : count_(count), mode_(mode) {}

    [[nodiscard]] unsigned count() const override { return count_; }
    void run(Task task, void* context) override {
        for (unsigned worker = count_; worker-- > 0;) {
            setMode(worker == 0 ? HostMode::ieee : mode_);
            task(context, worker);
        }
    }

private:
    unsigned count_;
    HostMode mode_;
};

template <class Enum>
Enum parseName(const std::string& name) {
    constexpr auto names = namesOf(Enum{});
    for (std::size_t index = 0; index < names.size(); ++index) {
        if (names[index] == name) return static_cast<Enum>(index);
    }
    throw Error(ErrorCode::invalid, "unknown value " + name);
}

struct Mismatch : std::runtime_error {
    using std::runtime_error::runtime_error;
};

class Player {
public:
    Player(const std::string& path, Execution execution, const std::string& copyFolder)
        : path_(path), reader_(readWhole(path), path), execution_(execution) {
        if (!copyFolder.empty()) copy_.emplace(copyFolder + "/" + path.substr(path.rfind('/') + 1));
    }

    /// Returns the number of ticks that it checked.
    Tick play(bool fromMiddle) {
        if (fromMiddle) reader_.seek(reader_.keyframeTicks().back());
        const auto first = std::get<Keyframe>(reader_.next().value_or(TickRecord{}));
        World world(decodeSnapshot(first.snapshot), execution_);
        check(world, first);
        while (const auto entry = reader_.next()) {
            std::visit([&](const auto& each) { check(world, each); }, *entry);
        }
        return world.tick() - first.tick;
    }

private:
    void check(World& world, const Keyframe& keyframe) {
        compare(world, world.freshHash(), keyframe.hash);
        if (copy_) copy_->add(makeKeyframe(world));
    }

    void check(World& world, const TickRecord& recorded) {
        const std::vector<Command>& commands = recorded.sealed.commands;
        const TickResult& result = world.advance(commands);
        const TickRecord own =
            makeTickRecord(world, {world.tick(), commands, world.hash()}, result.events);
        compare(world, own.sealed.hash, recorded.sealed.hash);
        if (own.events != recorded.events) throw Mismatch(place(world) + "the events differ");
        if (copy_) copy_->add(own);
    }

    void compare(const World& world, std::uint64_t found, std::uint64_t recorded) const {
        if (found == recorded) return;
        throw Mismatch(place(world) + "hash " + hashText(found) + ", not " + hashText(recorded));
    }

    [[nodiscard]] std::string place(const World& world) const {
        return path_ + " tick " + std::to_string(world.tick()) + ": ";
    }

    std::string path_;
    JournalReader reader_;
    Execution execution_;
    std::optional<JournalFile> copy_;
};

int playAll(const std::vector<std::string>& arguments) {
    std::map<std::string, std::string> settings{
        {"simd", "auto"}, {"host", "ieee"}, {"workers", "1"}, {"start", "first"}, {"copy", ""}};
    std::vector<std::string> journals;
    for (const std::string& argument : arguments) {
        if (const std::size_t sign = argument.find('='); sign != std::string::npos) {
            settings.at(argument.substr(0, sign)) = argument.substr(sign + 1);
        } else {
            journals.push_back(argument);
        }
    }
    const auto simd = parseName<Simd>(settings["simd"]);
    if (!isSupported(simd)) return 3;
    const auto mode = parseName<HostMode>(settings["host"]);
    BackwardWorkers workers(static_cast<unsigned>(std::stoi(settings["workers"])), mode);
    const Execution execution{simd, workers.count() > 1 ? &workers : nullptr};

    setMode(mode);
    Tick ticks = 0;
    for (const std::string& path : journals) {
        ticks += Player(path, execution, settings["copy"]).play(settings["start"] == "middle");
        if (modeInForce() != mode)
            throw Error(ErrorCode::invalid, "the host's mode is not in force");
    }
    std::cout << ticks << '\n';
    return 0;
}

}  // namespace
}  // namespace pawl::protocol

int main(int argc, char** argv) {
    try {
        return pawl::protocol::playAll({argv + 1, argv + argc});
    } catch (const pawl::protocol::Mismatch& mismatch) {
        std::cout << mismatch.what() << '\n';
        return 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
