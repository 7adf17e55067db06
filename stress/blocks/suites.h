// All the suites of building blocks.
#pragma once

#include "stress/blocks/append_suite.h"
#include "stress/blocks/array_suite.h"
#include "stress/blocks/bank_suite.h"
#include "stress/blocks/bump_suite.h"
#include "stress/blocks/counter_suite.h"
#include "stress/blocks/marked_suite.h"
#include "stress/blocks/pool_suite.h"
#include "stress/blocks/until_done_suite.h"
#include "tools/support/variants.h"

namespace warpring::stress {

/// Calls `Executor<Suite>::enrol(name)` for each. For the initialiser of a variable at namespace scope.
template <template <class> class Executor>
bool enrol_suites() {
  return Executor<counter_suite>::enrol("warp_counter") && Executor<marked_suite>::enrol("marked_ptr") &&
         Executor<bump_suite>::enrol("bump_pool") &&
         Executor<pool_suite<index_pool_ref, discipline::bag>>::enrol("index_pool") &&
         Executor<pool_suite<free_list_ref, discipline::stack>>::enrol("free_list") &&
         Executor<bank_suite>::enrol("packed_bank") && Executor<append_suite>::enrol("append_buffer") &&
         Executor<until_done_suite>::enrol("until_done") && Executor<array_suite<variants::all>>::enrol("array_calls");
}

}  // namespace warpring::stress
