#include "journal_files.hpp"

#include <filesystem>
#include <fstream>

namespace pawl::c {
namespace {

/// Windows would read a plain string in its legacy code page.
std::filesystem::path nativePath(const std::string& utf8) {
    return std::u8string(utf8.begin(), utf8.end());
}

[[noreturn]] void failToRead(const std::string& path, const std::error_code& error) {
    const bool missing = error == std::errc::no_such_file_or_directory;
    throw Error(missing ? ErrorCode::notFound : ErrorCode::io,
                path + ": cannot read: " + error.message());
}

std::uint64_t sizeOnDisk(const std::string& path) {
    std::error_code error;
    const std::uint64_t size = std::filesystem::file_size(nativePath(path), error);
    if (error) failToRead(path, error);
    return size;
}

class ReadOnlyFolder final : public protocol::Storage {
public:
    explicit ReadOnlyFolder(std::string path) : path_(std::move(path)) {}

    [[nodiscard]] std::vector<std::string> list() const override {
        std::vector<std::string> names;
        std::error_code error;
        for (std::filesystem::directory_iterator at(nativePath(path_), error), end;
             !error && at != end; at.increment(error)) {
            const std::u8string name = at->path().filename().u8string();
            names.emplace_back(name.begin(), name.end());
        }
        if (error) failToRead(path_, error);
        return names;
    }
    [[nodiscard]] std::uint64_t size(const std::string& name) const override {
        return sizeOnDisk(pathOf(name));
    }
    [[nodiscard]] Bytes read(const std::string& name) const override {
        return readJournalFile(pathOf(name));
    }
    [[nodiscard]] std::string pathOf(const std::string& name) const override {
        return path_ + '/' + name;
    }

    void append(const std::string& /*name*/, protocol::ByteView /*bytes*/) override { refuse(); }
    void rewrite(const std::string& /*name*/, std::uint64_t /*offset*/,
                 protocol::ByteView /*bytes*/) override {
        refuse();
    }
    void truncate(const std::string& /*name*/, std::uint64_t /*size*/) override { refuse(); }
    void sync(const std::string& /*name*/) override { refuse(); }
    void remove(const std::string& /*name*/) override { refuse(); }

private:
    [[noreturn]] void refuse() const {
        throw Error(ErrorCode::io, path_ + ": the folder is open for reading only");
    }

    std::string path_;
};

}  // namespace

std::unique_ptr<protocol::Storage> journalFolderAt(const std::string& path) {
    std::error_code ignored;
    if (!std::filesystem::is_directory(nativePath(path), ignored)) return nullptr;
    return std::make_unique<ReadOnlyFolder>(path);
}

Bytes readJournalFile(const std::string& path) {
    const std::uint64_t size = sizeOnDisk(path);
    if (size > protocol::maxFileBytes) {
        throw Error(ErrorCode::limit, path + ": the file is larger than the limit of " +
                                          std::to_string(protocol::maxFileBytes) + " bytes");
    }
    Bytes bytes(size);
    std::ifstream file(nativePath(path), std::ios::binary);
    if (!file.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(size))) {
        throw Error(ErrorCode::io, path + ": cannot read the file");
    }
    return bytes;
}

}  // namespace pawl::c
