#include <utility>

#include "binder.hpp"
#include "json/text.hpp"
#include "pawl/protocol/json.hpp"

namespace pawl::protocol {
namespace {

/// The character that one code unit stands for, if it is ASCII.
char asciiOf(std::string_view unit, Encoding encoding) {
    if (encoding == Encoding::utf8) {
        return unit[0];
    }
    const std::size_t low = encoding == Encoding::utf16Big ? 1 : 0;
    return unit[1 - low] == 0 ? unit[low] : '?';
}

}  // namespace

CommandRequest readCommand(std::string_view text, std::string_view source, std::uint32_t line) {
    const Document document = parseDocument(text, source, line);
    Binder binder(document);
    CommandRequest request;
    binder.command(document.root(), request.command, nameList("tick"));
    if (const Node* tick = document.find(document.root(), "tick");
        tick != nullptr && tick->type != Node::Type::null) {
        binder.read(*tick, request.tick, "tick");
    }
    try {
        for (const Operation& operation : request.command.operations) {
            validate(operation);
        }
    } catch (const Error& error) {
        binder.fail(document.root(), error.code(), error.what());
    }
    return request;
}

void CommandLineReader::feed(std::string_view bytes) {
    buffer_.erase(0, consumed_);
    searched_ -= consumed_;
    consumed_ = 0;
    buffer_ += bytes;
}

void CommandLineReader::finish() {
    finished_ = true;
}

// A line past the limit is reported once, and dropped as it arrives.
std::optional<std::string> CommandLineReader::takeLine() {
    if (!encoding_ && buffer_.size() < 2 && !finished_) {
        return std::nullopt;
    }
    const auto encoding = encoding_ ? static_cast<Encoding>(*encoding_) : detectEncoding(buffer_);
    encoding_ = static_cast<std::uint8_t>(encoding);
    const std::size_t unitBytes = encoding == Encoding::utf8 ? 1 : 2;
    const std::string_view all = buffer_;
    bool ended = false;
    for (; !ended && searched_ + unitBytes <= all.size(); searched_ += unitBytes) {
        const char c = asciiOf(all.substr(searched_), encoding);
        // A line ends at once on CR, so the LF of a CRLF is passed over.
        if (std::exchange(afterReturn_, c == '\r') && c == '\n') {
            consumed_ += unitBytes;
        } else {
            ended = c == '\n' || c == '\r';
        }
    }
    if (!ended && finished_) {
        searched_ = all.size();
        ended = consumed_ < searched_;
    }
    const std::string_view line = all.substr(consumed_, searched_ - consumed_);
    if (!ended && !skippingLine_ && line.size() <= maxCommandLineBytes) {
        return std::nullopt;
    }
    consumed_ = searched_;
    if (std::exchange(skippingLine_, !ended)) {
        return ended ? std::optional<std::string>("") : std::nullopt;
    }
    ++line_;
    if (line.size() > maxCommandLineBytes) {
        failAt(source_, line_, ErrorCode::limit,
               "the line is longer than the limit of " + std::to_string(maxCommandLineBytes) +
                   " bytes");
    }
    return toUtf8(line, encoding);
}

std::optional<CommandRequest> CommandLineReader::next() {
    while (const std::optional<std::string> line = takeLine()) {
        std::string json = toStrictJson(*line, inComment_);
        // A line copied out of a script keeps its comma.
        json.erase(json.find_last_not_of(" \t\n,") + 1);
        if (json.starts_with('[')) {
            failAt(source_, line_, ErrorCode::invalid,
                   "write one command a line, with no [ ] round them");
        }
        if (!json.empty()) {
            return readCommand(json, source_, line_);
        }
    }
    if (finished_ && std::exchange(inComment_, false)) {
        failAt(source_, line_, ErrorCode::invalid, "a /* comment is never closed");
    }
    return std::nullopt;
}

}  // namespace pawl::protocol
