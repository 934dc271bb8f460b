#include "base/files.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/protected_files.hpp"
#include "base/text.hpp"

namespace ww {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, decltype([](std::FILE* file) { std::fclose(file); })>;

Message unreadable(const Path& path, const Value& cause) {
    return say("read.failed", "cannot read {file}: {cause}", path, cause);
}

Message unwritable(const Path& path) {
    return say("write.failed", "cannot write {file}: {cause}", path, system_reason(errno));
}

/// In the first of the usual places that will have it.
Path make_scratch_directory() {
    std::string pattern;
    for (const char* parent : std::initializer_list<const char*>{std::getenv(ScratchDirectory::kVariable),
                                                                 std::getenv("TMPDIR"), "/tmp", "/var/tmp"}) {
        if (parent == nullptr || *parent == '\0') continue;
        pattern = Path(parent) / "warpwatch-XXXXXX";
        if (mkdtemp(pattern.data()) != nullptr) return fs::canonical(pattern);
    }
    fail(say("scratch.failed", "cannot create {folder}: {cause}", pattern, system_reason(errno)));
}

}  // namespace

std::string read_start(const Path& path, uint64_t count) {
    std::error_code error;
    const auto status = fs::status(path, error);
    if (error) reject(unreadable(path, error.message()));
    if (fs::is_directory(status)) reject(say("read.directory", "cannot read {file}: it is a directory", path));
    if (!fs::is_regular_file(status))
        reject(say("read.irregular", "cannot read {file}: it is not a regular file", path));
    const uint64_t size = std::min<uint64_t>(fs::file_size(path), count);
    const File file(std::fopen(path.c_str(), "rbe"));
    if (!file) reject(unreadable(path, system_reason(errno)));
    std::string contents(size, '\0');
    contents.resize(std::fread(contents.data(), 1, size, file.get()));
    if (std::ferror(file.get()) != 0) fail(unreadable(path, system_reason(errno)));
    return contents;
}

std::string read_file(const Path& path, uint64_t max_bytes) {
    std::error_code error;
    if (const uint64_t size = fs::file_size(path, error); !error && size > max_bytes)
        reject(say("read.too-large", "{file} is {size}; the limit is {limit}", path, ByteSize{size},
                   ByteSize{max_bytes}));
    return read_start(path, max_bytes);
}

FileDraft::FileDraft(Path path) : path_(std::move(path)) {
    std::error_code ignored;
    if (fs::is_other(fs::status(path_, ignored))) {
        file_ = std::fopen(path_.c_str(), "wbe");
        check(file_ != nullptr);
        return;
    }
    check_replaceable(path_);
    target_ = fs::absolute(fs::is_symlink(path_, ignored) ? fs::weakly_canonical(path_) : path_);
    static std::atomic<unsigned> serial;
    draft_ = target_.parent_path() / fmt::format(".warpwatch-{}-{}.part", getpid(), serial++);
    // A file with no name leaves nothing behind if we are killed. Not every file system has them.
    const int unnamed = open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    is_unnamed_ = unnamed >= 0;
    file_ = is_unnamed_ ? fdopen(unnamed, "wb") : std::fopen(draft_.c_str(), "wbe");
    check(file_ != nullptr);
    if (const auto old = fs::status(target_, ignored); fs::exists(old))
        fchmod(fileno(file_), static_cast<mode_t>(old.permissions()));
}

FileDraft::~FileDraft() {
    std::fclose(file_);
    if (!draft_.empty()) unlink(draft_.c_str());
}

void FileDraft::check(bool succeeded) const {
    if (!succeeded) fail(unwritable(path_));
}

void FileDraft::append(std::string_view contents) {
    check(contents.empty() || std::fwrite(contents.data(), 1, contents.size(), file_) == contents.size());
}

void FileDraft::commit() {
    check(std::fflush(file_) == 0);
    if (target_.empty()) return;
    check(fsync(fileno(file_)) == 0);
    if (is_unnamed_) {
        const std::string handle = fmt::format("/proc/self/fd/{}", fileno(file_));
        check(linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, draft_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    }
    check(std::rename(draft_.c_str(), target_.c_str()) == 0);
    draft_.clear();
}

void write_file(const Path& path, std::string_view contents) {
    FileDraft draft(path);
    draft.append(contents);
    draft.commit();
}

void check_writable(const Path& path) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored))
        reject(say("write.directory", "cannot write {file}: it is a directory", path));
    if (fs::is_other(fs::status(path, ignored))) return;
    check_replaceable(path);
    check_not_a_source(path);
    const Path folder = path.has_parent_path() ? path.parent_path() : ".";
    if (!fs::is_directory(folder, ignored)) {
        reject(say("write.no-folder", "cannot write {file}: there is no directory {folder}", path, folder));
    }
    if (access(folder.c_str(), W_OK) != 0) reject(unwritable(path));
}

std::string extension_of(const Path& path) { return lower_case(path.extension().string()); }

Path with_suffix(const Path& path, std::string_view suffix) {
    return path.parent_path() / fmt::format("{}{}{}", path.stem().string(), suffix, path.extension().string());
}

ScratchDirectory::ScratchDirectory() : path_(make_scratch_directory()), keeper_(path_) {}

ScratchDirectory::~ScratchDirectory() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace ww
