#pragma once

#include "cli/options.hpp"
#include "cli/status.hpp"

// Each returns its exit status, or throws Error.
namespace ww::cli {

// record.cpp
int execute_run(const Options& typed);
int execute_compare(const Options& typed);
// sweep.cpp
int execute_sweep(const Options& options);
// open.cpp
int execute_window(const Options& options);
int execute_view(const Options& options);
int execute_render(const Options& options);
int execute_report(const Options& options);
// export.cpp
int execute_export(const Options& options);
// list.cpp
int execute_list(const Options& options);
int execute_complete(const Options& options);
// lessons.cpp
int execute_lessons(const Options& options);
// library.cpp
int execute_locate(const Options& options);
int execute_word(const Options& options);
int execute_open_spool(const Options& options);
int execute_close_spool(const Options& options);
// doctor.cpp
int execute_doctor(const Options& options);

}  // namespace ww::cli
