// Enrols the variants at the odd places of their list.
#include "stress/inlined/queue_runs.cuh"

namespace warpring::stress::inlined {
namespace {

[[maybe_unused]] const bool odd_queues_enrolled = enrol_queues<1, 2>();

}  // namespace
}  // namespace warpring::stress::inlined
