// A journal in one file, which play goes on without if the disk fails.
#pragma once

#include <cstdio>
#include <memory>

#include "pawl/protocol/reflect.hpp"

namespace pawl::client {

class JournalFile {
public:
    /// With an empty path it records nothing. Throws Error if the file exists or cannot be made.
    explicit JournalFile(const std::string& path = {});

    void append(const Bytes& bytes);
    /// Why recording stopped; empty while all is well.
    [[nodiscard]] const std::string& failure() const { return failure_; }

private:
    struct Close {
        void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
    };

    std::string quotedPath_;
    std::unique_ptr<std::FILE, Close> file_;
    std::string failure_;
};

}  // namespace pawl::client
