// Enrols the variants at the even places of their list.
#include "stress/inlined/queue_runs.cuh"

namespace warpring::stress::inlined {
namespace {

[[maybe_unused]] const bool even_queues_enrolled = enrol_queues<0, 2>();

}  // namespace
}  // namespace warpring::stress::inlined
