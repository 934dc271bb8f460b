// The functions that a GPU provides to kernels: printf, assert, malloc and free.
#include <fmt/core.h>

#include <bit>
#include <cstdio>

#include "base/numbers.hpp"
#include "capture/note.hpp"
#include "sim/isa/instructions.hpp"

namespace ww::sim {
namespace {

using Arguments = std::span<const uint64_t>;

std::string string_at(Context& context, uint32_t lane, uint64_t address) {
    std::string text;
    while (const auto letter =
               static_cast<char>(*context.locate(ptx::Space::generic, address++, 1, lane, Purpose::print)))
        text += letter;
    return text;
}

/// Walks printf's buffer, in which each value is aligned to its own size.
class Printer {
public:
    Printer(Context& context, uint32_t lane, uint64_t values) : context_(context), lane_(lane), next_(values) {}

    uint64_t print(const std::string& format) {
        for (size_t at = 0; at < format.size(); ++at) {
            const size_t end =
                format[at] == '%' ? format.find_first_not_of("-+ #0123456789.*hlzjt", at + 1) : std::string::npos;
            if (end == std::string::npos) {
                context_.result.printed += format[at];
                continue;
            }
            convert(format.substr(at, end - at), format[end]);
            at = end;
        }
        return count_;
    }

private:
    uint64_t take(uint32_t bytes) {
        next_ = round_up<uint64_t>(next_, bytes);
        uint64_t value = 0;
        std::memcpy(&value, context_.locate(ptx::Space::generic, next_, bytes, lane_, Purpose::print), bytes);
        next_ += bytes;
        ++count_;
        return value;
    }

    template <class T>
    void append(const std::string& specification, T value) {
        std::array<char, 4096> text{};
        std::snprintf(text.data(), text.size(), specification.c_str(), value);
        context_.result.printed += text.data();
    }

    void convert(const std::string& prefix, char conversion) {
        // Only flags, widths and precisions reach the host's printf, and then with a value of the right type.
        std::string plain;
        for (const char letter : prefix) {
            if (letter == '*') plain += std::to_string(static_cast<int32_t>(take(4)) % 4096);
            if (std::string_view("*hlzjt").find(letter) == std::string_view::npos) plain += letter;
        }
        const bool is_long = prefix.find_first_of("lzjt") != std::string::npos;
        const auto bits =
            static_cast<uint8_t>(is_long ? 64 : (prefix.ends_with("hh") ? 8 : (prefix.ends_with('h') ? 16 : 32)));
        const auto among = [&](std::string_view letters) {
            return letters.find(conversion) != std::string_view::npos;
        };
        if (among("diuoxX")) {
            const Type type{among("di") ? Type::Kind::signed_integer : Type::Kind::unsigned_integer, bits};
            append(plain + "ll" + conversion, static_cast<unsigned long long>(type.extend(take(is_long ? 8 : 4))));
        } else if (among("fFeEgGaA")) {
            append(plain + conversion, std::bit_cast<double>(take(8)));
        } else if (among("c")) {
            append(plain + 'c', static_cast<int>(take(4)));
        } else if (among("sp")) {
            const uint64_t address = take(8);
            const std::string text = among("p") ? fmt::format("{:#x}", address)
                                                : (address == 0 ? "(null)" : string_at(context_, lane_, address));
            append(plain + 's', text.c_str());
        } else {
            context_.result.printed += among("%") ? "%" : prefix + conversion;
        }
    }

    Context& context_;
    uint32_t lane_;
    uint64_t next_;
    uint64_t count_ = 0;
};

uint64_t allocate(Context& context, uint32_t /*lane*/, Arguments arguments) {
    return context.launch->memory.allocate_in_heap(arguments[0], context.launch->limits.heap);
}

}  // namespace

Builtin builtin_named(std::string_view name) {
    if (name == "vprintf") {
        return [](Context& context, uint32_t lane, Arguments in) {
            return Printer(context, lane, in[1]).print(string_at(context, lane, in[0]));
        };
    }
    if (name == "__assertfail") {
        return [](Context& context, uint32_t lane, Arguments in) -> uint64_t {
            context.stop(lane, note("fault.assertion", context.culprit(lane), string_at(context, lane, in[0])),
                         KernelFault::Kind::assertion);
        };
    }
    if (name == "free") {
        return [](Context& context, uint32_t /*lane*/, Arguments in) -> uint64_t {
            if (context.launch->memory.region_of(in[0]).heap_bytes > 0) context.launch->memory.release(in[0]);
            return 0;
        };
    }
    return name == "malloc" ? allocate : nullptr;
}

}  // namespace ww::sim
