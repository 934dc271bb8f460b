#include "analysis/comparison/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "analysis/comparison/reasons.hpp"
#include "analysis/provenance.hpp"

namespace ww {
namespace {

using Runs = std::vector<const Analysis*>;

/// The verdicts say "within 1%". It is all the noise that a simulated time is allowed, having none of its own.
constexpr double kSameTime = 0.01;
/// From here on, "1.93× as long" reads better than "93% slower".
constexpr double kSaidAsFactor = 1.2;

size_t distinct(const std::vector<Value>& values) {
    std::set<std::string> texts;
    for (const Value& value : values) texts.insert(value.text());
    return texts.size();
}

/// What may tell runs apart, the most basic first.
constexpr auto kFacts = std::to_array<Value (*)(const Analysis&)>({
    [](const Analysis& run) -> Value {
        return run.capture.origin == Origin::measured ? say("label.measured", "measured")
                                                      : say("label.simulated", "simulated");
    },
    [](const Analysis& run) -> Value { return run.launch.kernel; },
    [](const Analysis& run) -> Value { return run.capture.sources.empty() ? "" : run.capture.sources[0].name; },
    [](const Analysis& run) -> Value { return say("label.block", "block size {size}", run.launch.shape.block); },
    [](const Analysis& run) -> Value { return arguments_text(run.launch); },
    [](const Analysis& run) -> Value { return say("label.grid", "grid size {size}", run.launch.shape.grid); },
    [](const Analysis& run) -> Value {
        return say_n("label.shared", "{count} shared byte", "{count} shared bytes",
                     run.launch.shape.dynamic_shared);
    },
    [](const Analysis& run) -> Value { return run.capture.device.title(); },
    [](const Analysis& run) -> Value {
        return run.capture.is_program ? say("label.launch", "launch {index}", run.index) : Message();
    },
    [](const Analysis& run) -> Value { return say("label.probes", "{level} probes", to_string(run.launch.level)); },
    [](const Analysis& run) -> Value { return run.capture.file; },
});

/// The fewest facts that tell the runs apart.
std::vector<Message> labels_for(const Runs& runs) {
    const auto kinds = [](const std::vector<List>& lists) { return distinct({lists.begin(), lists.end()}); };
    std::vector<List> facts(runs.size());
    for (const auto fact : kFacts) {
        std::vector<List> more = facts;
        for (size_t i = 0; i < runs.size(); ++i) more[i].items.push_back(fact(*runs[i]));
        if (kinds(more) > kinds(facts)) facts = more;
    }
    const bool ambiguous = kinds(facts) < runs.size();
    std::vector<Message> labels;
    for (List& list : facts) {
        const auto letter = static_cast<char>('A' + labels.size());
        if (ambiguous) list.items.emplace(list.items.begin(), say("label.run", "run {letter}", letter));
        labels.push_back(verbatim(std::move(list)));
    }
    return labels;
}

double time_ratio(const Analysis& first, const Analysis& other) {
    return other.launch.plain_time.median().count / first.launch.plain_time.median().count;
}

Message speed_verdict(const Message& first, const Message& other, double ratio) {
    if (ratio >= kSaidAsFactor)
        return say("verdict.times-as-long", "{Other} takes {factor}× as long as {first}", other, Rounded{ratio},
                   first);
    if (ratio > 1)
        return say("verdict.slower", "{Other} is {share} slower than {first}", other, Share{ratio - 1}, first);
    if (ratio > 1 / kSaidAsFactor)
        return say("verdict.faster", "{Other} is {share} faster than {first}", other, Share{1 - ratio}, first);
    return say("verdict.times-as-fast", "{Other} is {factor}× as fast as {first}", other, Rounded{1 / ratio},
               first);
}

Message tie_verdict(const Message& first, const Message& other, Origin origin) {
    if (origin == Origin::measured)
        return say("verdict.within-noise", "{First} and {other} take the same time, within run-to-run noise", first,
                   other);
    return say("verdict.same", "{First} and {other} take the same time, within 1%", first, other);
}

void judge_model(const Analysis& first, const Analysis& second, double ratio, Comparison& result) {
    const double error = (second.capture.origin == Origin::simulated ? ratio : 1 / ratio) - 1;
    result.verdict =
        error < 0
            ? say("verdict.model-below", "The simulated time is {share} below the measured one", Share{-error})
            : say("verdict.model-above", "The simulated time is {share} above the measured one", Share{error});
    const bool same = first.launch.shape == second.launch.shape && first.launch.kernel == second.launch.kernel;
    result.reason = same ? say("reason.model-error", "Both are the same launch, so this is the model's error.")
                         : say("reason.model-and-launch",
                               "The launches differ too, so this mixes the model's error with a real difference.");
}

void judge_times(const Runs& runs, Comparison& result) {
    if (!std::ranges::all_of(runs, [](const Analysis* run) { return run->launch.plain_time.known(); })) {
        result.verdict = say("verdict.untimed", "No verdict on speed: a run was not timed without probes");
        return;
    }
    const Analysis& first = *runs.front();
    const auto other = std::ranges::max_element(runs.begin() + 1, runs.end(), {}, [&](const Analysis* run) {
        return std::abs(std::log(time_ratio(first, *run)));
    });
    const Analysis& second = **other;
    const Message& label = result.labels[static_cast<size_t>(other - runs.begin())];
    const double ratio = time_ratio(first, second);
    result.ratio = ratio;
    result.within_noise = inside_noise(first.launch.plain_time, second.launch.plain_time);
    if (first.capture.origin != second.capture.origin) return judge_model(first, second, ratio, result);
    result.caveat = too_small_to_tell(first, second);
    if (result.within_noise) {
        result.verdict = tie_verdict(result.labels[0], label, first.capture.origin);
        result.reason = reason_for_tie(first, second);
        return;
    }
    result.verdict = speed_verdict(result.labels[0], label, ratio);
    const Reason reason = first.capture.device.title().text() == second.capture.device.title().text()
                              ? reason_for_difference(first, second, ratio)
                              : Reason{.sentences = say("reason.devices", "They ran on different devices.")};
    result.reason = reason.sentences;
    result.likeliest = reason.quantity;
}

Message warning_for(const Runs& runs, const std::vector<Message>& labels) {
    for (size_t i = 0; i < runs.size(); ++i) {
        const auto wrong = std::ranges::find(runs[i]->findings, Severity::wrong, &Finding::severity);
        if (wrong == runs[i]->findings.end()) continue;
        return say("comparison.wrong", "Beware: {run} may give wrong results ({kind}, {place}).", labels[i],
                   wrong->kind->name, runs[i]->capture.place_of(wrong->line));
    }
    return {};
}

std::vector<ComparedRow> rows_for(const Runs& runs, std::optional<QuantityId> likeliest) {
    std::vector<ComparedRow> rows;
    for (const Quantity& quantity : quantities()) {
        ComparedRow& row = rows.emplace_back();
        row.quantity = &quantity;
        for (const Analysis* run : runs) row.values.push_back(quantity.of(*run));
        row.differs = distinct(row.values) > 1;
    }
    std::ranges::stable_sort(rows, std::greater{}, [&](const ComparedRow& row) {
        return std::array{row.quantity->id == QuantityId::time, row.quantity->id == likeliest, row.differs};
    });
    return rows;
}

}  // namespace

bool inside_noise(const Timing& a, const Timing& b) {
    constexpr double kLow = 0.1;
    constexpr double kHigh = 0.9;
    const bool overlap = a.quantile(kLow) <= b.quantile(kHigh) && b.quantile(kLow) <= a.quantile(kHigh);
    return overlap || std::abs(b.median().count / a.median().count - 1) < kSameTime;
}

Comparison compare(const Runs& runs) {
    Comparison result{.labels = labels_for(runs)};
    result.warning = warning_for(runs, result.labels);
    judge_times(runs, result);
    result.rows = rows_for(runs, result.likeliest);
    const Quantity& leading = *result.rows[1].quantity;
    const bool nothing_to_draw = leading.id == QuantityId::barrier_wait && runs[0]->totals.waits == 0;
    result.view = nothing_to_draw ? view_id::kTimeline : leading.view;
    return result;
}

}  // namespace ww
