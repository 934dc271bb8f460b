#include "views/parts/activity_colors.hpp"

namespace ww::viz {

ActivityColors::ActivityColors(const Timeline& timeline, const Theme& theme) : timeline_(timeline), theme_(theme) {
    std::map<Key, Nanoseconds> times;
    for (const bool by_stream : {true, false}) {
        is_by_stream_ = by_stream;
        times.clear();
        for (const Activity& one : timeline.activities) {
            if (one.kind == Activity::Kind::launch) times[key_of(one)].count += one.length().count;
        }
        if (times.size() <= theme.series.size()) break;
    }
    for (const auto& [key, time] : times) ranked_.push_back(key);
    std::ranges::stable_sort(ranked_, std::greater(), [&](const Key& key) { return times[key]; });
    has_others_ = ranked_.size() > theme.series.size();
    if (has_others_) ranked_.resize(theme.series.size());
    std::ranges::stable_sort(ranked_, {}, [&](const Key& key) {
        return std::ranges::find_if(timeline.activities, [&](const Activity& one) {
            return one.kind == Activity::Kind::launch && key_of(one) == key;
        });
    });
}

Color ActivityColors::nth(size_t rank) const {
    constexpr std::array kMostDistinctFirst{0U, 2U, 5U, 4U, 3U, 1U};
    return rank < ranked_.size() ? theme_.nth(kMostDistinctFirst[rank]) : theme_.muted;
}

BoxStyle ActivityColors::of(const Activity& activity) const {
    using enum Activity::Kind;
    switch (activity.kind) {
        case launch:
            return {.fill =
                        nth(static_cast<size_t>(std::ranges::find(ranked_, key_of(activity)) - ranked_.begin()))};
        case copy:
            return {.fill = theme_.other_path,
                    .texture = activity.object == Activity::Object::to_host ? Texture::diagonal : Texture::none};
        case fill: return {.fill = theme_.other_path, .texture = Texture::dots};
        case graph: return {.fill = theme_.muted, .texture = Texture::vertical};
        case wait:
            return activity.object == Activity::Object::warpwatch
                       ? BoxStyle{.stroke = theme_.muted, .stroke_width = 1, .dashed = true}
                       : BoxStyle{.fill = theme_.barrier};
        case range: break;
    }
    return {.fill = theme_.panel, .stroke = theme_.muted, .stroke_width = 1};
}

std::vector<LegendEntry> ActivityColors::legend() const {
    constexpr size_t kLongestName = 28;
    std::vector<LegendEntry> entries;
    for (size_t rank = 0; rank < ranked_.size(); ++rank) {
        const auto& [kernel, stream] = ranked_[rank];
        const std::string name(kernel.size() > kLongestName ? kernel.substr(0, kernel.find('<')) : kernel);
        const bool is_shared = is_by_stream_ && std::ranges::count(ranked_, kernel, &Key::first) > 1;
        entries.push_back({{.fill = nth(rank)},
                           is_shared ? tr("{kernel}, {stream}", name, stream_name(timeline_, stream)) : name});
    }
    if (has_others_) entries.push_back({{.fill = theme_.muted}, tr("other kernels")});
    const auto add = [&](const std::string& text, const auto& matches) {
        const auto found = std::ranges::find_if(timeline_.activities, matches);
        if (found != timeline_.activities.end()) entries.push_back({of(*found), text});
    };
    using enum Activity::Kind;
    add(tr("copy"),
        [](const Activity& one) { return one.kind == copy && one.object != Activity::Object::to_host; });
    add(tr("copy to the host"), [](const Activity& one) { return one.object == Activity::Object::to_host; });
    add(tr("memset"), [](const Activity& one) { return one.kind == fill; });
    add(tr("CUDA graph"), [](const Activity& one) { return one.kind == graph; });
    add(tr("the host waits"),
        [](const Activity& one) { return one.kind == wait && one.object != Activity::Object::warpwatch; });
    add(tr("held up by warpwatch"), [](const Activity& one) { return one.object == Activity::Object::warpwatch; });
    return entries;
}

}  // namespace ww::viz
