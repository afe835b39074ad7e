#include "options/secret_file.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>

#include "pawl/protocol/json.hpp"
#include "pawl/protocol/storage.hpp"
#include "pawl/protocol/text.hpp"

namespace pawl::cli {

std::string readSecretFile(const std::string& path) {
    constexpr std::size_t maxBytes = 4096;
    const Bytes bytes = protocol::readFile(path, maxBytes);
    const std::string_view raw = protocol::asText(bytes);
    // A secret may be any bytes, so only a mark makes it UTF-16.
    const bool marked = raw.starts_with("\xFF\xFE") || raw.starts_with("\xFE\xFF");
    std::string text =
        protocol::toUtf8(raw, marked ? protocol::detectEncoding(raw) : protocol::Encoding::utf8);
    text.erase(text.find_last_not_of("\r\n") + 1);
    if (text.empty()) throw Error(ErrorCode::invalid, path + ": the file is empty");
    return text;
}

void makeSecretFile(const std::string& dataFolder, const std::string& path) {
    // The lock keeps two servers from each making one.
    const auto lock = protocol::openFolder(dataFolder, protocol::Access::write);
    if (std::filesystem::exists(path)) return;
    std::array<std::uint64_t, 4> random{};
    if (::getentropy(random.data(), sizeof random) != 0) {
        throw Error(ErrorCode::io, "the system gave no random bytes for a secret");
    }
    std::string text;
    for (const std::uint64_t word : random) text += protocol::hashText(word);
    text += '\n';
    const mode_t usual = ::umask(S_IRWXG | S_IRWXO);
    protocol::writeFile(path, Bytes(text.begin(), text.end()));
    ::umask(usual);
}

}  // namespace pawl::cli
