#pragma once

#include <utility>

#include "pawl/protocol/storage.hpp"

namespace pawl::offline {

/// A journal's folder that is always empty. It hands on its segments end to end, which makes the
/// same journal as one file.
class RecordSink final : public protocol::Storage {
public:
    Bytes take() { return std::exchange(records_, {}); }

    void append(const std::string& name, protocol::ByteView bytes) override {
        // What goes into a pending file is appended to its segment too.
        if (name.ends_with(".segment")) records_.insert(records_.end(), bytes.begin(), bytes.end());
    }

    [[nodiscard]] std::vector<std::string> list() const override { return {}; }
    [[nodiscard]] std::uint64_t size(const std::string& /*name*/) const override { return 0; }
    [[nodiscard]] Bytes read(const std::string& /*name*/) const override { return {}; }
    void sync(const std::string& /*name*/) override {}
    void remove(const std::string& /*name*/) override {}
    // These two only repair a failed append or sync, and none fails.
    void rewrite(const std::string& /*name*/, std::uint64_t /*offset*/,
                 protocol::ByteView /*bytes*/) override {}
    void truncate(const std::string& /*name*/, std::uint64_t /*size*/) override {}

private:
    Bytes records_;
};

}  // namespace pawl::offline
