#include "lane/send_window.hpp"

#include <algorithm>

namespace pawl::protocol::lane {
namespace {

constexpr std::size_t maxWriteBytes = 8 << 10;
constexpr std::size_t maxWindowBytes = 32 << 10;
/// Cutting pieces to fit datagrams can add a few hundred more, until the next write.
constexpr std::size_t maxPieces = 256;
constexpr Micros maxAge = 1 * seconds;
constexpr unsigned maxRepairs = 2;

/// Two copies that leave together tend to be lost together.
constexpr Micros repeatSpacing = 8 * millis;
/// A little over a tick at 60 Hz.
constexpr Micros steadyWriteGap = 20 * millis;

/// 125 kB/s, after a burst of 16 kB.
constexpr Micros microsPerByte = 8;
constexpr Micros burstTime = 16'000 * microsPerByte;

}  // namespace

void SendWindow::add(ByteView bytes, Micros now) {
    // It could only trail a stream that is faster than its own highest rate.
    const auto cost = static_cast<Micros>(std::min(bytes.size(), maxWindowBytes)) * microsPerByte;
    writesDrainedAt_ = std::min(std::max(writesDrainedAt_, now) + cost, now + 3 * burstTime);
    if (writesDrainedAt_ - now > 2 * burstTime) return skip(bytes.size());

    // Writes that leave in one datagram count as one.
    const bool joins = !pieces_.empty() && pieces_.back().need == Need::first &&
                       now - pieces_.back().writtenAt < millis;
    if (bytes.size() + (joins ? pieces_.back().size : 0) > maxWriteBytes) return skip(bytes.size());
    if (now - wroteAt_ >= millis) steady_ = now - wroteAt_ <= steadyWriteGap;
    wroteAt_ = now;

    if (!joins) pieces_.push_back({0, now});
    pieces_.back().size += bytes.size();
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    while (bytes_.size() > maxWindowBytes || pieces_.size() > maxPieces) {
        dropFront(pieces_.front().size);
    }
}

void SendWindow::skip(std::size_t bytes) {
    dropFront(bytes_.size());
    start_ += bytes;
    skipped_ += bytes;
}

void SendWindow::expire(Micros now) {
    while (!pieces_.empty() && now - pieces_.front().writtenAt > maxAge) {
        dropFront(pieces_.front().size);
    }
}

void SendWindow::acknowledge(std::uint64_t offset) {
    acknowledged_ = std::max(acknowledged_, offset);
    if (acknowledged_ > start_) dropFront(static_cast<std::size_t>(acknowledged_ - start_));
}

void SendWindow::dropFront(std::size_t bytes) {
    start_ += bytes;
    bytes_.erase(bytes_.begin(), bytes_.begin() + static_cast<std::ptrdiff_t>(bytes));
    auto piece = pieces_.begin();
    while (bytes > 0) {
        const std::size_t cut = std::min(bytes, piece->size);
        if (piece->need == Need::first) skipped_ += cut;
        bytes -= cut;
        piece->size -= cut;
        if (piece->size == 0) ++piece;
    }
    pieces_.erase(pieces_.begin(), piece);
}

void SendWindow::repair(const Receipt& receipt) {
    if (waitsForStream()) return;
    // The gap starts with the first piece, and goes on while their last copies are missing.
    for (Piece& piece : pieces_) {
        if (piece.need != Need::nothing || piece.repairs == maxRepairs) return;
        const bool lacked = &piece == &pieces_.front() ? piece.datagram <= receipt.newest
                                                       : isMissing(receipt, piece.datagram);
        if (!lacked) return;
        piece.need = Need::repair;
        ++piece.repairs;
    }
}

Micros SendWindow::dueAt() const {
    if (waitsForStream()) return never;
    Micros due = never;
    for (const Piece& piece : pieces_) {
        if (piece.need == Need::repeat) {
            due = std::min(due, piece.sentAt + (steady_ ? steadyWriteGap : repeatSpacing));
        } else if (piece.need != Need::nothing) {
            due = longAgo;
        }
    }
    return std::max(due, drainedAt_ - burstTime);
}

bool SendWindow::mayGo(const Piece& piece, Micros now) {
    if (piece.need == Need::repeat) return now - piece.sentAt >= repeatSpacing;
    return piece.need != Need::nothing;
}

void SendWindow::split(std::size_t index, std::size_t size) {
    Piece rest = pieces_[index];
    rest.size -= size;
    pieces_[index].size = size;
    pieces_.insert(pieces_.begin() + static_cast<std::ptrdiff_t>(index + 1), rest);
}

void SendWindow::fill(Bytes& datagram, std::size_t maxBytes, std::uint64_t number, bool repeat,
                      Micros now) {
    if (waitsForStream() || now < drainedAt_ - burstTime) return;
    // Near the highest rate, first copies matter more.
    const Need afterFirst =
        repeat && drainedAt_ - now < burstTime / 2 ? Need::repeat : Need::nothing;
    const std::size_t headerBytes = datagram.size();
    std::size_t position = 0;
    for (std::size_t index = 0; index < pieces_.size();) {
        if (!mayGo(pieces_[index], now)) {
            position += pieces_[index++].size;
            continue;
        }
        if (datagram.size() + maxRangeHeadBytes >= maxBytes) break;
        const std::size_t room = maxBytes - datagram.size() - maxRangeHeadBytes;
        std::size_t size = 0;
        for (; index < pieces_.size() && size < room && mayGo(pieces_[index], now); ++index) {
            if (pieces_[index].size > room - size) split(index, room - size);
            Piece& piece = pieces_[index];
            piece.need = piece.need == Need::first ? afterFirst : Need::nothing;
            piece.sentAt = now;
            piece.datagram = number;
            size += piece.size;
        }
        appendRange(datagram, {start_ + position, ByteView(bytes_).subspan(position, size)});
        position += size;
        if (size == room) break;
    }
    if (datagram.size() == headerBytes) return;
    drainedAt_ = std::max(drainedAt_, now) + static_cast<Micros>(datagram.size()) * microsPerByte;
}

}  // namespace pawl::protocol::lane
