// The data folder of a server that was given no --data.
#pragma once

#include <cstdlib>
#include <filesystem>

#include "pawl/types.hpp"

namespace pawl::cli {

/// It is removed, with all that it holds, when this is destroyed.
class TemporaryFolder {
public:
    TemporaryFolder() {
        std::error_code error;
        path_ = (std::filesystem::temp_directory_path(error) / "pawl-XXXXXX").string();
        if (error || ::mkdtemp(path_.data()) == nullptr) {
            throw Error(ErrorCode::io, "cannot make a temporary folder; name one with --data");
        }
    }
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder(TemporaryFolder&&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(TemporaryFolder&&) = delete;
    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
};

}  // namespace pawl::cli
