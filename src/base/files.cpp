#include "base/files.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ww {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

bool write_all(std::FILE* file, std::string_view contents) {
    return std::fwrite(contents.data(), 1, contents.size(), file) == contents.size() && std::fflush(file) == 0;
}

}  // namespace

std::string read_file(const Path& path, uint64_t max_bytes) {
    std::error_code error;
    const auto status = fs::status(path, error);
    if (error) reject("cannot read {}: {}", path.string(), error.message());
    if (fs::is_directory(status)) reject("cannot read {}: it is a directory", path.string());
    if (!fs::is_regular_file(status)) reject("cannot read {}: it is not a regular file", path.string());
    const uint64_t size = fs::file_size(path);
    if (size > max_bytes) reject("{} is {}; the limit is {}", path.string(), byte_size(size), byte_size(max_bytes));
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) reject("cannot read {}: {}", path.string(), std::strerror(errno));
    std::string contents(size, '\0');
    contents.resize(std::fread(contents.data(), 1, size, file.get()));
    if (std::ferror(file.get()) != 0) fail("cannot read {}: {}", path.string(), std::strerror(errno));
    return contents;
}

void write_file(const Path& path, std::string_view contents) {
    std::error_code ignored;
    if (fs::is_other(fs::status(path, ignored))) {  // a device or a pipe must not be replaced by a file
        const File file(std::fopen(path.c_str(), "wbe"));
        if (!file || !write_all(file.get(), contents))
            fail("cannot write {}: {}", path.string(), std::strerror(errno));
        return;
    }
    const Path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
    static std::atomic<unsigned> serial;
    const Path draft = target.parent_path() / fmt::format(".warpwatch-{}-{}.part", getpid(), serial++);
    const File file(std::fopen(draft.c_str(), "wbe"));
    if (file && fs::exists(target, ignored)) fs::permissions(draft, fs::status(target).permissions(), ignored);
    if (!file || !write_all(file.get(), contents) || fsync(fileno(file.get())) != 0 ||
        std::rename(draft.c_str(), target.c_str()) != 0) {
        const std::string cause = std::strerror(errno);
        fs::remove(draft, ignored);
        fail("cannot write {}: {}", path.string(), cause);
    }
}

void check_writable(const Path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) reject("cannot write {}: it is a directory", path.string());
    if (fs::is_other(fs::status(path, ignored))) return;
    const Path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (!fs::is_directory(folder, ignored)) {
        reject("cannot write {}: there is no directory {}", path.string(), folder.string());
    }
    if (access(folder.c_str(), W_OK) != 0) reject("cannot write {}: {}", path.string(), std::strerror(errno));
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

ScratchDirectory::ScratchDirectory() {
    std::string pattern = (fs::temp_directory_path() / "warpwatch-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) fail("cannot create {}: {}", pattern, std::strerror(errno));
    path_ = pattern;
}

ScratchDirectory::~ScratchDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace ww
