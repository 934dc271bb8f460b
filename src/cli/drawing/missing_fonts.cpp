#include "cli/drawing/missing_fonts.hpp"

#include <set>

#include "base/log.hpp"
#include "base/text.hpp"

namespace ww::cli {

void warn_of_missing_fonts(const viz::Scene& scene, const viz::Typesetter& typesetter) {
    std::set<std::string> packages;
    for (const viz::Shape& shape : scene.shapes()) {
        const auto* label = std::get_if<viz::Label>(&shape);
        if (label == nullptr) continue;
        const auto font = typesetter.font_needed_for(label->text, label->font);
        if (font && packages.insert(font->package).second)
            log::warn(
                say("figure.font-needed",
                    "no font here has every character of \"{text}\". Install {family} (the package {package}).",
                    printable(label->text), font->family, font->package));
    }
}

}  // namespace ww::cli
