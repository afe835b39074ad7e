// The packed form of an input command, as a change from another that may be blank.
#pragma once

#include "packed/values.hpp"
#include "pawl/protocol/packed.hpp"

namespace pawl::protocol {

/// False if the operations are not those of an input command, and then `command` is of no use.
bool asInputCommand(std::span<const Operation> operations, std::uint64_t sequence,
                    InputCommand& command);
std::vector<Operation> operationsOf(const InputCommand& command);

/// Writes the input commands of one tick or one message, which share a grid for their aims.
class InputWriter {
public:
    explicit InputWriter(Packer& out) : out_(out) {}

    /// Whether only the aim differs from `base`, and the sequence number is the next.
    static bool onlyAims(const InputCommand& command, const InputCommand& base);
    void write(const InputCommand& command, const InputCommand& base);
    void writeAim(Point aim, const InputCommand& base);

private:
    Packer& out_;
    unsigned gridBits_ = 0;
};

class InputReader {
public:
    explicit InputReader(Unpacker& in) : in_(in) {}

    InputCommand read(const InputCommand& base);
    /// The command for which `onlyAims` holds.
    InputCommand readAimOnly(const InputCommand& base);

private:
    Point readAim(const InputCommand& base);

    Unpacker& in_;
    unsigned gridBits_ = 0;
};

}  // namespace pawl::protocol
