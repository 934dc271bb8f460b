#include "views/figure.hpp"

#include "analysis/provenance.hpp"
#include "views/compare.hpp"
#include "views/failure_figure.hpp"
#include "views/panels/overview.hpp"
#include "views/panels/program.hpp"
#include "views/parts/footer.hpp"
#include "views/parts/frame.hpp"
#include "views/parts/listing.hpp"
#include "views/subject.hpp"

namespace ww::viz {

const View& view_within(const std::vector<const Analysis*>& runs, ViewId view) {
    if (view != view_id::kOverview) return view_of(view);
    return runs.size() == 1 ? most_telling(*runs[0]) : most_telling(runs);
}

Subject subject_within(const std::vector<const Analysis*>& runs, size_t run, const ViewState& state) {
    if (runs.size() == 1 && state.view == view_id::kOverview)
        return inner_subject(Subject(*runs[0], state, view_of(state.view)));
    return {*runs[run], state, view_within(runs, state.view)};
}

Scene blank_scene(const Canvas& canvas, const TextMetrics& metrics, bool is_crowded) {
    constexpr Size kLeastRoom{1440, 1000};
    constexpr double kSlideZoom = 1.25;
    constexpr double kCrowdedZoom = 1.125;
    const bool wide = canvas.pixels.width / canvas.pixels.height >= kSlide.width / kSlide.height;
    const Size layout = wide ? Size{kSlide.width, kLeastRoom.height} : Size{kLeastRoom.width, kSlide.height};
    const double zoom = canvas.is_slide && wide ? (is_crowded ? kCrowdedZoom : kSlideZoom) : 1;
    const double density =
        zoom * std::min(canvas.pixels.width / layout.width, canvas.pixels.height / layout.height);
    Theme theme = *canvas.theme;
    theme.transparent = canvas.transparent;
    theme.is_slide = canvas.is_slide;
    return {{canvas.pixels.width / density, canvas.pixels.height / density}, theme, metrics, density};
}

Scene make_figure(const std::vector<const Analysis*>& runs, const ViewState& state, const Canvas& given,
                  const TextMetrics& metrics) {
    Canvas canvas = given;
    canvas.is_slide = state.slide;
    if (runs.size() == 1 && state.view == view_id::kOverview) {
        if (const Findings findings = findings_beyond_views(*runs[0]); !findings.empty())
            return make_failure_figure(runs[0]->capture, findings, state.title, canvas, metrics);
    }
    if (runs.size() == 1 && state.view == view_id::kProgram)
        return make_program_figure(runs[0]->capture, runs[0], state, canvas, metrics);
    Scene scene = blank_scene(canvas, metrics, state.code || runs.size() > 1);
    if (runs.size() > 1) {
        draw_comparison(scene, runs, state);
        return scene;
    }
    const Subject subject(*runs.front(), state, view_of(state.view));
    const Subject inner = subject_within(runs, 0, state);
    const Footer footer = footer_of(inner);
    Rect room = draw_frame(scene, {.title = state.title.empty() ? subject.title().text() : state.title,
                                   .launch = launch_text(subject.launch),
                                   .footer = lines_of({footer.of_launch, footer.of_values}),
                                   .warnings = lines_of({footer.warning})});
    const bool lists = state.code && !inner.view.has_listing;
    const Rect listing = lists ? take_listing_room(scene, room, *runs[0]) : Rect{};
    subject.draw(scene, room);
    if (listing.width > 0) draw_listing(scene, listing, *runs[0], scene.take_citations());
    return scene;
}

}  // namespace ww::viz
