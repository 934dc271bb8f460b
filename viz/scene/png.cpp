#include <zlib.h>

#include <cstdlib>

#include "base/error.hpp"
#include "scene/painter.hpp"

namespace {

/// zlib is several times faster than stb's own compressor, and its output smaller.
unsigned char* compress_with_zlib(const unsigned char* data, int size, int* packed_size, int /*quality*/) {
    uLongf room = compressBound(static_cast<uLong>(size));
    auto* packed = static_cast<unsigned char*>(std::malloc(room));
    if (packed != nullptr) compress2(packed, &room, data, static_cast<uLong>(size), 4);
    *packed_size = static_cast<int>(room);
    return packed;
}

}  // namespace

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#define STBIW_ZLIB_COMPRESS compress_with_zlib
#include <stb_image_write.h>

namespace ww::viz {

std::string encode_png(const Bitmap& bitmap) {
    // Figures have opaque backgrounds, so alpha is left out.
    std::vector<unsigned char> bytes(3 * bitmap.pixels.size());
    for (size_t i = 0; i < bitmap.pixels.size(); ++i) {
        for (size_t channel = 0; channel < 3; ++channel) {
            bytes[3 * i + channel] = static_cast<unsigned char>(bitmap.pixels[i] >> (16 - 8 * channel));
        }
    }
    stbi_write_force_png_filter = 2;  // each row against the one above: right for flat diagrams
    std::string file;
    const auto append = [](void* target, void* data, int size) {
        static_cast<std::string*>(target)->append(static_cast<const char*>(data), static_cast<size_t>(size));
    };
    if (stbi_write_png_to_func(append, &file, bitmap.width, bitmap.height, 3, bytes.data(), 3 * bitmap.width) ==
        0) {
        fail("there is not enough memory to encode a {}×{} PNG", bitmap.width, bitmap.height);
    }
    return file;
}

}  // namespace ww::viz
