// Verifies and decodes in one pass. FlatBuffers' own verifier needs generated code and an aligned
// buffer, names no cause, and passes unknown union types, bad enums and null union values.
#include "codec/bytes.hpp"
#include "pawl/protocol/codec.hpp"

namespace pawl::protocol {
namespace {

constexpr std::size_t offsetBytes = 4;
// Builders may share a string or a table between users, but a small message that is read over and
// over is an attack.
constexpr std::uint64_t maxRereads = 8;

class Decoder {
public:
    Decoder(ByteView bytes, const DecodeLimits& limits)
        : bytes_(bytes),
          limits_(limits),
          readBudget_(maxRereads * bytes.size() + 1024),
          memoryBudget_(limits.maxMemoryBytes) {}

    void root(const TypeInfo& type, void* value) { read(type, value, 0, 0); }

private:
    /// A field's name, or else a list's index.
    struct Step {
        std::string_view name;
        std::size_t index = 0;
    };

    struct Table {
        std::uint64_t start = 0;
        std::uint64_t vtable = 0;
        std::uint16_t vtableBytes = 0;
    };

    [[noreturn]] void fail(ErrorCode code, const std::string& cause) const {
        std::string path;
        for (const Step& step : path_) {
            path += step.name.empty() ? "[" + std::to_string(step.index) + "]"
                                      : (path.empty() ? "" : ".") + std::string(step.name);
        }
        throw Error(code, (code == ErrorCode::corrupt ? "malformed FlatBuffer: " : "") + path +
                              (path.empty() ? "" : ": ") + cause);
    }

    [[nodiscard]] const std::uint8_t* at(std::uint64_t position, std::uint64_t size) const {
        if (position > bytes_.size() || size > bytes_.size() - position) {
            fail(ErrorCode::corrupt,
                 "it points outside its " + std::to_string(bytes_.size()) + " bytes");
        }
        return bytes_.data() + position;
    }

    template <class T>
    [[nodiscard]] T scalarAt(std::uint64_t position) const {
        return load<T>(at(position, sizeof(T)));
    }

    void charge(std::uint64_t readBytes, std::uint64_t memoryBytes) {
        if (readBytes > readBudget_) {
            fail(ErrorCode::limit, "the message repeats its contents through shared offsets");
        }
        if (memoryBytes > memoryBudget_) {
            fail(ErrorCode::limit, "the message would take more than " +
                                       std::to_string(limits_.maxMemoryBytes) + " bytes to hold");
        }
        readBudget_ -= readBytes;
        memoryBudget_ -= memoryBytes;
    }

    /// `position` holds a plain value, or the offset of any other.
    void read(const TypeInfo& type, void* value, std::uint64_t position, std::size_t maxSize) {
        if (type.isPlain()) {
            plain(type, value, position);
            return;
        }
        if (type.kind == Kind::optional) {
            read(*type.inner[0], type.reset(value, 1), position, maxSize);
            return;
        }
        const auto offset = scalarAt<std::uint32_t>(position);
        if (offset == 0) {
            fail(ErrorCode::corrupt, "an offset is zero");
        }
        position += offset;
        if (type.kind == Kind::text) {
            const std::size_t size = lengthAt(position, 1, 1, maxSize);
            static_cast<std::string*>(value)->assign(
                reinterpret_cast<const char*>(at(position + offsetBytes, size)), size);
        } else if (type.kind == Kind::list) {
            list(type, value, position, maxSize);
        } else if (type.kind == Kind::variant) {
            variant(type, value, tableAt(position));
        } else {
            table(type, value, tableAt(position));
        }
    }

    void plain(const TypeInfo& type, void* value, std::uint64_t position) const {
        const std::uint8_t* source = at(position, type.size);
        if (limits_.checkEnums && type.kind == Kind::enumeration && *source >= type.names.size()) {
            fail(ErrorCode::version, "unknown enum value " + std::to_string(*source));
        }
        if (type.kind == Kind::boolean) {
            *static_cast<bool*>(value) = *source != 0;
        } else {
            std::memcpy(value, source, type.size);
        }
    }

    std::size_t lengthAt(std::uint64_t position, std::uint64_t stride, std::uint64_t itemMemory,
                         std::size_t maxSize) {
        const auto count = scalarAt<std::uint32_t>(position);
        static_cast<void>(at(position + offsetBytes, count * stride));
        if (limits_.checkMaxSize && maxSize != 0 && count > maxSize) {
            fail(ErrorCode::limit, "its size is " + std::to_string(count) + ", and the limit is " +
                                       std::to_string(maxSize));
        }
        charge(offsetBytes + count * stride, count * itemMemory);
        return count;
    }

    void list(const TypeInfo& type, void* value, std::uint64_t position, std::size_t maxSize) {
        const TypeInfo& item = *type.inner[0];
        const std::size_t stride = item.isPlain() ? item.size : offsetBytes;
        const std::size_t count = lengthAt(position, stride, item.size, maxSize);
        auto* items = static_cast<std::uint8_t*>(type.reset(value, count));
        position += offsetBytes;
        if (count > 0 && item.isPlain() && item.kind != Kind::enumeration) {
            std::memcpy(items, at(position, count * stride), count * stride);
            return;
        }
        path_.emplace_back();
        for (std::size_t i = 0; i < count; ++i) {
            path_.back().index = i;
            read(item, items + i * item.size, position + i * stride, 0);
        }
        path_.pop_back();
    }

    Table tableAt(std::uint64_t start) {
        charge(offsetBytes, 0);
        const std::uint64_t vtable = start - std::int64_t{scalarAt<std::int32_t>(start)};
        const auto vtableBytes = scalarAt<std::uint16_t>(vtable);
        if (vtableBytes < 4 || vtableBytes % 2 != 0) {
            fail(ErrorCode::corrupt, "a vtable has an impossible size");
        }
        static_cast<void>(at(vtable, vtableBytes));
        return {start, vtable, vtableBytes};
    }

    /// 0 if the field is absent.
    [[nodiscard]] std::uint64_t fieldAt(const Table& owner, std::uint16_t id) const {
        const std::size_t entry = 4 + 2 * std::size_t{id};
        const auto offset =
            entry < owner.vtableBytes ? scalarAt<std::uint16_t>(owner.vtable + entry) : 0;
        return offset == 0 ? 0 : owner.start + offset;
    }

    void table(const TypeInfo& type, void* value, const Table& source) {
        path_.emplace_back();
        for (const FieldInfo& field : type.fields) {
            path_.back().name = field.name;
            if (const std::uint64_t position = fieldAt(source, field.id)) {
                read(*field.type, field.in(value), position, field.maxSize);
            }
        }
        path_.pop_back();
    }

    void variant(const TypeInfo& type, void* value, const Table& source) {
        const std::uint64_t tagAt = fieldAt(source, 0);
        const std::uint64_t memberAt = fieldAt(source, 1);
        const std::size_t tag = tagAt == 0 ? 0 : scalarAt<std::uint8_t>(tagAt);
        if (tag > type.inner.size()) {
            fail(ErrorCode::version, "unknown union type " + std::to_string(tag));
        }
        if (tag == 0 || memberAt == 0) {
            fail(ErrorCode::corrupt, tag == 0 ? "the union has no type" : "the union has no value");
        }
        read(*type.inner[tag - 1], type.reset(value, tag - 1), memberAt, 0);
    }

    ByteView bytes_;
    DecodeLimits limits_;
    std::uint64_t readBudget_;
    std::uint64_t memoryBudget_;
    std::vector<Step> path_;
};

}  // namespace

void decodeValue(const TypeInfo& type, void* blank, ByteView bytes, const DecodeLimits& limits) {
    Decoder(bytes, limits).root(type, blank);
}

void FrameReader::feed(ByteView bytes) {
    buffer_.erase(buffer_.begin(), buffer_.begin() + static_cast<std::ptrdiff_t>(consumed_));
    consumed_ = 0;
    buffer_.insert(buffer_.end(), bytes.begin(), bytes.end());
}

std::optional<ByteView> FrameReader::next() {
    if (bufferedBytes() < framePrefixBytes) {
        return std::nullopt;
    }
    const auto size = load<std::uint32_t>(buffer_.data() + consumed_);
    if (size > maxFrameBytes_) {
        throw Error(ErrorCode::limit, "a frame of " + std::to_string(size) +
                                          " bytes is larger than the limit of " +
                                          std::to_string(maxFrameBytes_));
    }
    if (bufferedBytes() - framePrefixBytes < size) {
        return std::nullopt;
    }
    const ByteView frame(buffer_.data() + consumed_ + framePrefixBytes, size);
    consumed_ += framePrefixBytes + size;
    return frame;
}

}  // namespace pawl::protocol
