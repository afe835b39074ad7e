// Writes values, commands, events and records as JSON.
#pragma once

#include <functional>

#include "pawl/protocol/reflect.hpp"
#include "pawl/protocol/ticks.hpp"
#include "pawl/world.hpp"

namespace pawl::protocol {

/// Limits on any JSON that Pawl reads.
inline constexpr std::size_t maxJsonBytes = std::size_t{256} << 20;
inline constexpr std::size_t maxJsonDepth = 32;

inline std::string_view asText(ByteView bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Builds one line of JSON, and puts in the commas. A number parses back to the same bits, as a
/// double too; infinity is the string "inf" or "-inf". Text is escaped and made valid UTF-8.
class JsonWriter {
public:
    /// With `fewest`, a 32-bit number parses back to the same bits only as a 32-bit number.
    enum class Digits : std::uint8_t { exact, fewest };

    JsonWriter() = default;
    explicit JsonWriter(Digits digits) : digits_(digits) {}

    JsonWriter& beginObject();
    JsonWriter& endObject();
    JsonWriter& beginArray();
    JsonWriter& endArray();
    JsonWriter& key(std::string_view name);
    /// What is JSON already.
    JsonWriter& raw(std::string_view json);

    /// Text, a number, an enum, a vector, an id, a Command, or a struct with `fields()` or a list
    /// of any of those. A struct leaves out what is at its default, so that it reads back.
    template <class T>
    JsonWriter& value(const T& value) {
        if constexpr (std::is_convertible_v<const T&, std::string_view>) {
            return text(value);
        } else {
            return described(typeOf<T>(), &value);
        }
    }
    JsonWriter& described(const TypeInfo& type, const void* value);
    template <class T>
    JsonWriter& member(std::string_view name, const T& content) {
        return key(name).value(content);
    }
    /// The members of a struct, a Command or an Operation, into the object that is open.
    template <class T>
    JsonWriter& members(const T& value) {
        return describedMembers(typeOf<T>(), &value);
    }

    /// Its value alone, or null. A real always has a point or an exponent, and an integer never.
    JsonWriter& datum(const Datum& datum);

    [[nodiscard]] const std::string& str() const { return out_; }

private:
    JsonWriter& text(std::string_view value);
    JsonWriter& describedList(const TypeInfo& type, const void* value);
    JsonWriter& describedMembers(const TypeInfo& type, const void* value);
    void separate();

    std::string out_;
    Digits digits_ = Digits::exact;
};

template <class T>
std::string toJson(const T& value) {
    return JsonWriter().value(value).str();
}

/// In quotes, escaped and cut to a sane length: how a message or a log shows a user's text.
std::string quote(std::string_view text);
/// Sixteen hexadecimal digits.
std::string hashText(std::uint64_t hash);

/// In the form that a scene's script takes.
std::string commandJson(Tick tick, const Command& command);

/// Gives a name, or nothing for what has none; the id is shown then.
using NameLookup = std::function<std::string(Id)>;

/// `{"tick": 42, "type": "joint_break", "joint": "hook", ...}`
std::string eventJson(Tick tick, const Event& event, const NameLookup& nameOf);

/// A line for people from a flat JSON object: `tick 42, type joint_break, force 31.5`.
std::string plainText(std::string_view json);
bool isContactEvent(EventType type);

/// Gathers events, and writes the records that `run`, `watch` and `replay` print. A record takes
/// contact events up to a million, and others up to two million. "events_dropped" counts the rest.
class RecordWriter {
public:
    /// Call it after each step, while the world still knows the names of what the step removed.
    void addEvents(const World& world, std::span<const Event> events);
    /// An event of the caller's own, such as a desync, as a JSON object.
    void addEvent(std::string_view json);

    /// The record as a line of JSON, with the events since the last one.
    std::string takeJson(const World& world);
    /// The same for people, in several lines.
    std::string takeText(const World& world);

private:
    bool admit(bool isContact);

    /// As JSON, with commas between.
    std::string events_;
    /// For people, who get only a count of contact events.
    std::string eventLines_;
    std::size_t eventCount_ = 0;
    std::size_t contactCount_ = 0;
    std::size_t droppedCount_ = 0;
    /// Noted after each step, since it is not state and a reloaded world has forgotten it.
    std::uint32_t mostSoftened_ = 0;
};

}  // namespace pawl::protocol
