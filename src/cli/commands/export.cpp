#include <algorithm>

#include "analysis/provenance.hpp"
#include "analysis/values/provenance.hpp"
#include "base/catalogue.hpp"
#include "base/error.hpp"
#include "base/log.hpp"
#include "base/text.hpp"
#include "capture/file.hpp"
#include "cli/commands/commands.hpp"
#include "cli/launch_choice.hpp"
#include "cli/output.hpp"
#include "cli/value_remarks.hpp"
#include "export/perfetto.hpp"
#include "export/tables.hpp"
#include "request/usage.hpp"

namespace ww::cli {
namespace {

constexpr const char* kStdout = "-";

void write_export(const Path& file, const std::function<void(const Sink&)>& produce) {
    const auto in_english = [&](const Sink& sink) {
        const InEnglish english;
        produce(sink);
    };
    if (file == kStdout) {
        in_english([](std::string_view piece) { std::fwrite(piece.data(), 1, piece.size(), stdout); });
        print("");
        return;
    }
    FileDraft draft(file);
    in_english([&](std::string_view piece) { draft.append(piece); });
    draft.commit();
    log_written(file);
}

bool wants_csv(const Options& options) {
    const std::string& file = options.outputs.front();
    if (!options.format.empty()) {
        const std::string format = lower_case(options.format);
        on_behalf_of("--format", [&] { choose(format, {"perfetto", "csv"}); });
        return format == "csv";
    }
    if (extension_of(file) == ".csv" || !options.table.empty()) return true;
    if (extension_of(file) == ".json") return false;
    reject(say("export.unknown-format",
               "cannot tell the format from the name {file}. Give --format perfetto or --format csv.", file));
}

/// None for Perfetto.
std::vector<Table> tables_wanted(const Options& options) {
    if (!wants_csv(options)) {
        if (!options.table.empty()) reject(say("export.table-needs-csv", "--table goes with --format csv"));
        return {};
    }
    Words names = table_names();
    const size_t all = names.size();
    names.emplace_back("all");
    size_t choice = 0;
    if (!options.table.empty()) on_behalf_of("--table", [&] { choice = choose(lower_case(options.table), names); });
    if (choice != all) return {static_cast<Table>(choice)};
    if (options.outputs.front() == kStdout)
        reject(say("export.all-to-stdout", "--table all writes several files, so -o must name one"));
    std::vector<Table> tables(all);
    for (size_t i = 0; i < all; ++i) tables[i] = static_cast<Table>(i);
    return tables;
}

/// With several tables, each gets its name added.
Path file_for(Table table, const std::vector<Table>& tables, const Path& named) {
    return with_suffix(named, tables.size() > 1 ? "-" + std::string(to_string(table)) : "");
}

void check_export_file(const Path& file) {
    if (file == kStdout) return;
    check_writable(file);
    if (!is_regular_file(file)) return;
    // A slip such as "-o slide.png" must not cost the user a file.
    const Path target = canonical(file);
    if (extension_of(target) == ".wwcap" || extension_of(target) == ".npy" || is_figure_name(target)) {
        reject(say("output.not-an-export",
                   "{file} exists and is not an export, so it is left alone. Choose another name.", file));
    }
}

/// `all` passes over the tables that no launch has the values for, and one that was named is refused.
void drop_empty_tables(std::vector<Table>& tables, const Runs& launches) {
    if (std::ranges::any_of(launches, [](const Analysis* run) { return !run->launch.values.empty(); })) return;
    if (tables.size() == 1 && needs_values(tables[0])) {
        reject(launches.empty() ? say("export.no-launches", "no launch was recorded, so there are no values")
                                : values::why_missing(launches.front()->launch));
    }
    std::erase_if(tables, needs_values);
}

void warn_of_gaps(const Analysis& run, const std::vector<Table>& tables) {
    if (std::ranges::any_of(tables, needs_values)) warn_of_missing_values(run.launch, run.index);
    if (tables.size() == 1 && needs_values(tables[0])) return;
    if (const std::vector<Message> gaps = gaps_in(run.launch); !gaps.empty()) {
        log::warn(say("export.incomplete", "launch {launch} is not complete: {gaps}", run.index,
                      list_of(gaps, List::Style::clauses)));
    }
    if (!run.has_barrier_data() &&
        std::ranges::count(tables, Table::barriers) + std::ranges::count(tables, Table::waits) > 0) {
        log::warn(say("export.no-barriers",
                      "launch {launch} has no barrier probes. Record it again with --probes barriers.", run.index));
    }
}

}  // namespace

int execute_export(const Options& options) {
    std::vector<Table> tables = tables_wanted(options);
    const Path file = options.outputs.front();
    if (tables.empty()) check_export_file(file);
    for (const Table table : tables) check_export_file(file_for(table, tables, file));
    Loaded loaded;
    const Capture& capture = loaded.add(load_capture(options.targets.front()));
    const Runs launches = loaded.analyse_chosen(capture, options.launches);
    drop_empty_tables(tables, launches);
    for (const Analysis* run : launches) warn_of_gaps(*run, tables);
    if (tables.empty()) write_export(file, [&](const Sink& sink) { write_perfetto(capture, launches, sink); });
    for (const Table table : tables) {
        write_export(file_for(table, tables, file), [&](const Sink& sink) { write_table(table, launches, sink); });
    }
    return kDone;
}

}  // namespace ww::cli
