// Any struct with a `fields()` list, in as few bits as it needs, and without loss.
// docs/packed.md has the form.
#pragma once

#include "bit_stream.hpp"
#include "pawl/protocol/reflect.hpp"

namespace pawl::protocol {

/// `value` in units of 2 to the -`fractionBits`, if that gives back its very bits and is below 2
/// to the 52.
Optional<std::int64_t> toFixedPoint(double value, unsigned fractionBits);
double fromFixedPoint(std::int64_t units, unsigned fractionBits);

class Packer : public BitWriter {
public:
    void number(std::uint64_t value);
    /// `value` less `base`, wrapping round.
    void difference(std::uint64_t value, std::uint64_t base);
    void real(float value);
    void real(double value);
    void blob(ByteView contents);

    template <class T>
    void value(const T& each) {
        write(typeOf<T>(), &each);
    }
    /// Leaves out the fields whose id is below `firstId`.
    void table(const TypeInfo& type, const void* object, std::uint16_t firstId = 0);

private:
    void write(const TypeInfo& type, const void* object);
    void list(const TypeInfo& type, const void* object);
    bool shortReal(double value);
};

/// Reads untrusted bytes, and throws Error as `decode` does. Each step takes at least one bit, and
/// no type contains itself, so the size of the input bounds the time.
class Unpacker : public BitReader {
public:
    Unpacker(ByteView input, std::size_t maxMemoryBytes)
        : BitReader(input), memoryLeft_(maxMemoryBytes) {}

    std::uint64_t number(std::uint64_t most = UINT64_MAX);
    std::uint32_t number32() { return static_cast<std::uint32_t>(number(UINT32_MAX)); }
    std::uint64_t difference(std::uint64_t base);
    float real32();
    double real64();
    ByteView blob();
    /// The length of a list whose items each take this much memory.
    std::size_t count(std::size_t itemBytes);
    void charge(std::uint64_t memoryBytes);
    /// Nothing may be left but the padding of the last byte.
    void finish();

    template <class T>
    void value(T& blank) {
        read(typeOf<T>(), &blank);
    }

private:
    void read(const TypeInfo& type, void* object);
    void integer(const TypeInfo& type, void* object);
    void list(const TypeInfo& type, void* object);
    void table(const TypeInfo& type, void* object);
    std::size_t choice(std::size_t known, const char* what);
    double shortReal();

    std::uint64_t memoryLeft_;
};

[[noreturn]] void failToUnpack(const std::string& cause);

}  // namespace pawl::protocol
