#include "capture/file.hpp"

#include <zlib.h>
#include <zstd.h>

#include <cstring>

#include "base/error.hpp"
#include "capture/columns.hpp"
#include "capture/limits.hpp"
#include "capture/metadata.hpp"
#include "capture/validate.hpp"

namespace ww {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

constexpr std::string_view kMagic{"WWCAP\r\n\x1a", 8};
constexpr std::string_view kMetadataTag = "META";
constexpr std::string_view kTraceTag = "TRCE";
constexpr size_t kSizeOffset = kMagic.size() + sizeof(uint32_t);
constexpr size_t kHeaderBytes = kSizeOffset + sizeof(uint64_t);
constexpr int kCompressionLevel = 5;

template <class T>
void append_number(std::string& bytes, T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string_view take_bytes(std::string_view& bytes, uint64_t count) {
    if (count > bytes.size()) damaged("a section runs past the end of the file");
    const std::string_view taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
}

template <class T>
T take_number(std::string_view& bytes) {
    T value{};
    take_bytes(bytes, sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

uint32_t checksum(std::string_view bytes) {
    return static_cast<uint32_t>(crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

void append_section(std::string& bytes, std::string_view tag, std::string_view contents) {
    std::string packed(ZSTD_compressBound(contents.size()), '\0');
    const size_t size =
        ZSTD_compress(packed.data(), packed.size(), contents.data(), contents.size(), kCompressionLevel);
    if (ZSTD_isError(size) != 0) fail("cannot compress the capture: {}", ZSTD_getErrorName(size));
    bytes += tag;
    append_number<uint64_t>(bytes, size);
    bytes.append(packed, 0, size);
}

/// The contents of the next section tagged `tag`. Sections that a later release added are passed over.
std::string take_section(std::string_view& bytes, std::string_view tag, uint64_t max_bytes) {
    while (!bytes.empty()) {
        const std::string_view found = take_bytes(bytes, tag.size());
        const std::string_view packed = take_bytes(bytes, take_number<uint64_t>(bytes));
        if (found != tag) continue;
        // A zstd block takes at least 4 bytes and holds at most 128 KiB.
        const uint64_t size = ZSTD_getFrameContentSize(packed.data(), packed.size());
        if (size > max_bytes || size > packed.size() * 32768) damaged("a section states an impossible size");
        std::string contents(size, '\0');
        if (ZSTD_decompress(contents.data(), size, packed.data(), packed.size()) != size) {
            damaged("a section does not decompress");
        }
        return contents;
    }
    damaged(fmt::format("its {} section is missing", tag));
}

/// Checks the header and the checksum, and returns what lies between them.
std::string_view verified_sections(std::string_view bytes) {
    if (bytes.empty()) reject("it is empty, not a warpwatch capture");
    if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) {
        reject("it is not a warpwatch capture. `warpwatch run TARGET -o FILE.wwcap` makes one.");
    }
    if (bytes.size() < kHeaderBytes + sizeof(uint32_t)) reject("it is truncated: not even its header is whole");
    std::string_view header = bytes.substr(kMagic.size());
    if (const auto version = take_number<uint32_t>(header); version > kCaptureFormatVersion) {
        reject(
            "it is too new: it has format version {}, and this warpwatch reads up to version {}. Upgrade "
            "warpwatch.",
            version, kCaptureFormatVersion);
    }
    const auto size = take_number<uint64_t>(header);
    if (bytes.size() < size)
        reject("it is truncated: {} of its {} bytes are there. Copy it again.", bytes.size(), size);
    if (bytes.size() > size) damaged("there are bytes after its end");
    const std::string_view body = take_bytes(bytes, size - sizeof(uint32_t));
    if (take_number<uint32_t>(bytes) != checksum(body)) damaged("its checksum does not match");
    return body.substr(kHeaderBytes);
}

}  // namespace

std::string encode_capture(const Capture& capture) {
    std::string bytes(kMagic);
    append_number(bytes, kCaptureFormatVersion);
    append_number<uint64_t>(bytes, 0);
    append_section(bytes, kMetadataTag, write_metadata(capture));
    for (const Launch& launch : capture.launches) append_section(bytes, kTraceTag, write_columns(launch));
    const uint64_t size = bytes.size() + sizeof(uint32_t);
    std::memcpy(&bytes[kSizeOffset], &size, sizeof size);
    append_number(bytes, checksum(bytes));
    return bytes;
}

Capture decode_capture(std::string_view bytes) {
    std::string_view sections = verified_sections(bytes);
    Capture capture = read_metadata(take_section(sections, kMetadataTag, limits::kMetadataBytes));
    validate_metadata(capture);
    for (Launch& launch : capture.launches) {
        read_columns(take_section(sections, kTraceTag, limits::kFileBytes), launch);
        validate_trace(launch);
    }
    return capture;
}

void save_capture(const Capture& capture, const Path& path) { write_file(path, encode_capture(capture)); }

Capture load_capture(const Path& path) {
    const std::string bytes = read_file(path, limits::kFileBytes);
    try {
        return decode_capture(bytes);
    } catch (const InputError& error) {
        reject("cannot open {}: {}", path.string(), error.what());
    }
}

}  // namespace ww
