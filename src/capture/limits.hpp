#pragma once

#include <cstdint>

/// The most that a capture may hold. Recorders stay below these, and the reader refuses a file that does not.
namespace ww::limits {

inline constexpr uint64_t kGridBlocks = uint64_t{1} << 53;  ///< recorded or not; their threads still fit in 64 bits
inline constexpr uint64_t kWarps = uint64_t{1} << 24;
inline constexpr uint64_t kThreadRecords = uint64_t{1} << 24;
inline constexpr uint64_t kEvents = uint64_t{1} << 26;
inline constexpr uint64_t kPatterns = uint64_t{1} << 22;
inline constexpr uint64_t kActivities = uint64_t{1} << 15;
inline constexpr uint64_t kValueItems = uint64_t{1} << 20;  ///< a warp's steps, or its records, sources or words
inline constexpr uint64_t kLaunches = 4096;
inline constexpr uint64_t kSms = 1024;
inline constexpr uint64_t kFileBytes = uint64_t{1} << 30;
inline constexpr uint64_t kMetadataBytes = uint64_t{1} << 27;
inline constexpr uint64_t kSourceBytes = uint64_t{1} << 24;
inline constexpr int64_t kCycles = int64_t{1} << 46;

}  // namespace ww::limits
