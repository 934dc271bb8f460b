#pragma once

// Exit statuses, which scripts and graders rely on. A user's program that fails passes its own on.
namespace ww::cli {

inline constexpr int kDone = 0;
inline constexpr int kCouldNot = 1;
inline constexpr int kBadInput = 2;
inline constexpr int kFoundChosenKind = 3;  ///< by --fail-on or --expect
inline constexpr int kEndedBySignal = 128;  ///< plus the signal, as a shell reports it

}  // namespace ww::cli
