#include "capture/file.hpp"

#include <zlib.h>
#include <zstd.h>

#include <cstring>

#include "base/error.hpp"
#include "base/memory.hpp"
#include "capture/columns.hpp"
#include "capture/limits.hpp"
#include "capture/metadata.hpp"
#include "capture/validate.hpp"
#include "capture/value_columns.hpp"

namespace ww {
namespace {

static_assert(std::endian::native == std::endian::little, "the format is little-endian");

constexpr std::string_view kMagic{"WWCAP\r\n\x1a", 8};
constexpr std::string_view kMetadataTag = "META";
constexpr std::string_view kTraceTag = "TRCE";
constexpr std::string_view kValuesTag = "VALS";
constexpr size_t kSizeOffset = kMagic.size() + sizeof(uint32_t);
constexpr size_t kHeaderBytes = kSizeOffset + sizeof(uint64_t);
constexpr int kCompressionLevel = 5;
/// Values are most of a small launch's bytes, and are largely noise, on which more effort is wasted.
constexpr int kValuesCompressionLevel = 1;

template <class T>
void append_number(std::string& bytes, T value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

std::string_view take_bytes(std::string_view& bytes, uint64_t count) {
    if (count > bytes.size()) damaged(say("damage.section-overrun", "a section runs past the end of the file"));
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

/// A file that could not be opened again is not written.
void check_size(uint64_t bytes, uint64_t limit) {
    if (bytes <= limit) return;
    fail(say("capture.too-large-to-save",
             "the capture would take {size}, and the limit is {limit}. Try a lighter --probes, a smaller --buffer "
             "or a lower --keep.",
             ByteSize{bytes}, ByteSize{limit}));
}

void append_section(std::string& bytes, std::string_view tag, std::string_view contents) {
    check_size(contents.size(), tag == kMetadataTag ? limits::kMetadataBytes : limits::kFileBytes);
    std::string packed(ZSTD_compressBound(contents.size()), '\0');
    const size_t size = ZSTD_compress(packed.data(), packed.size(), contents.data(), contents.size(),
                                      tag == kValuesTag ? kValuesCompressionLevel : kCompressionLevel);
    if (ZSTD_isError(size) != 0)
        fail(say("capture.cannot-compress", "cannot compress the capture: {cause}", ZSTD_getErrorName(size)));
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
        if (size > max_bytes || size > packed.size() * 32768)
            damaged(say("damage.section-size", "a section states an impossible size"));
        std::string contents(size, '\0');
        if (ZSTD_decompress(contents.data(), size, packed.data(), packed.size()) != size) {
            damaged(say("damage.section-packing", "a section does not decompress"));
        }
        return contents;
    }
    damaged(say("damage.no-section", "its {tag} section is missing", tag));
}

/// Its notes and reasons are finished sentences, which the reader keeps as they are. Its device has no block start
/// rate, which is known for Hopper, where it was measured on the H100 and the H200.
void migrate_from_version_1(Capture& capture) {
    constexpr double kHopperBlockStartNs = 0.6006;
    const std::string& name = capture.device.name;
    if (name.find("H100") != std::string::npos || name.find("H200") != std::string::npos)
        capture.device.block_start_ns = kHopperBlockStartNs;
    // Its strays all begin "thread", and were shown with a capital.
    for (Launch& launch : capture.launches) {
        const std::string text = launch.stray.what.text();
        if (text.starts_with("thread")) launch.stray.what = verbatim("T" + text.substr(1));
    }
}

/// `bytes` need be no more than the header of a file that is `length` long.
void check_header(std::string_view bytes, uint64_t length) {
    if (bytes.empty()) reject(say("capture.empty", "it is empty, not a warpwatch capture"));
    if (!kMagic.starts_with(bytes.substr(0, kMagic.size()))) {
        reject(say("capture.other-kind",
                   "it is not a warpwatch capture. “warpwatch run TARGET -o FILE.wwcap” makes one."));
    }
    if (bytes.size() < kHeaderBytes || length < kHeaderBytes + sizeof(uint32_t))
        reject(say("capture.header-truncated", "it is truncated: not even its header is whole"));
    std::string_view header = bytes.substr(kMagic.size());
    const auto version = take_number<uint32_t>(header);
    if (version == 0) damaged(say("damage.no-version", "it states no format version"));
    if (version > kCaptureFormatVersion) {
        reject(say("capture.too-new",
                   "it is too new: it has format version {version}, and this warpwatch reads up to version "
                   "{newest}. Upgrade warpwatch.",
                   version, kCaptureFormatVersion));
    }
    const auto size = take_number<uint64_t>(header);
    if (length < size)
        reject(say("capture.truncated", "it is truncated: {length} of its {size} bytes are there. Copy it again.",
                   length, size));
    if (length > size) damaged(say("damage.trailing-bytes", "there are bytes after its end"));
    if (size > limits::kFileBytes)
        reject(say("capture.too-large", "it is {size}; the limit is {limit}", ByteSize{size},
                   ByteSize{limits::kFileBytes}));
}

/// Checks the header and the checksum, and returns what lies between them.
std::string_view verified_sections(std::string_view bytes) {
    check_header(bytes, bytes.size());
    const std::string_view body = take_bytes(bytes, bytes.size() - sizeof(uint32_t));
    if (take_number<uint32_t>(bytes) != checksum(body))
        damaged(say("damage.checksum", "its checksum does not match"));
    return body.substr(kHeaderBytes);
}

}  // namespace

std::string encode_capture(const Capture& capture) {
    std::string bytes(kMagic);
    append_number(bytes, kCaptureFormatVersion);
    append_number<uint64_t>(bytes, 0);
    append_section(bytes, kMetadataTag, write_metadata(capture));
    for (const Launch& launch : capture.launches) {
        append_section(bytes, kTraceTag, write_columns(launch));
        if (!launch.values.empty()) append_section(bytes, kValuesTag, write_value_columns(launch));
    }
    const uint64_t size = bytes.size() + sizeof(uint32_t);
    check_size(size, limits::kFileBytes);
    std::memcpy(&bytes[kSizeOffset], &size, sizeof size);
    append_number(bytes, checksum(bytes));
    return bytes;
}

Capture decode_capture(std::string_view bytes) {
    std::string_view sections = verified_sections(bytes);
    Capture capture = read_metadata(take_section(sections, kMetadataTag, limits::kMetadataBytes));
    std::string_view header = bytes.substr(kMagic.size());
    if (take_number<uint32_t>(header) == 1) migrate_from_version_1(capture);
    validate_metadata(capture);
    uint64_t room = usable_memory();
    for (Launch& launch : capture.launches) {
        read_columns(take_section(sections, kTraceTag, limits::kFileBytes), launch, room);
        validate_trace(launch);
        if (!launch.values.empty())
            read_value_columns(take_section(sections, kValuesTag, limits::kFileBytes), launch, room);
        validate_values(capture, launch);
    }
    return capture;
}

void save_capture(const Capture& capture, const Path& path) { write_file(path, encode_capture(capture)); }

Capture load_capture(const Path& path) {
    const std::string header = read_start(path, kHeaderBytes);
    try {
        check_header(header, file_size(path));
        return decode_capture(read_file(path, limits::kFileBytes));
    } catch (const std::bad_alloc&) {
        reject(say("capture.no-memory", "cannot open {file}: it needs more than the {size} of memory there is",
                   path, ByteSize{usable_memory()}));
    } catch (const InputError& error) {
        reject(say("capture.cannot-open", "cannot open {file}: {cause}", path, error.message()));
    }
}

}  // namespace ww
