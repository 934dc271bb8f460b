#include "record/prepared_kernel.hpp"

#include "kernel/barriers.hpp"
#include "record/fitting.hpp"

namespace ww {

PreparedKernel::PreparedKernel(const Request& request, const Target& target, const Device& device)
    : compiled_(compile_target(target, request, device.architecture)),
      kernel_{compiled_.text, &compiled_.module, &compiled_.kernel(), compiled_.files,
              signature_of(compiled_.module, compiled_.kernel(), compiled_.sources)},
      plan_(!target.gallery_name.empty() ? make_plan(request, target.header, kernel_.signature, device)
                                         : fit_plan(request, target.header, kernel_, compiled_.sources, device)),
      job_(job_for(request, compiled_.module, compiled_.kernel(), compiled_.files)) {
    job_.shape = plan_.shape;
    job_.arguments = plan_.arguments;
    job_.cooperative = syncs_grid(compiled_.module, compiled_.kernel());
    if (target.gallery_name.empty()) job_.guesses = plan_.guesses();
}

}  // namespace ww
