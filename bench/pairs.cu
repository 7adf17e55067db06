// pairs/VARIANT/CALL/THREADS with 4-byte items, and pairsN with items of N bytes.
#include "bench/pairs.cuh"
#include "tools/support/variants.h"

namespace warpring::bench {
namespace {

[[maybe_unused]] const bool pairs_registered = variants::for_each([]<class V>(V /*variant*/) {
  if constexpr (!variants::ref_of<V, int>::traits.single_consumer) {
    add_pairs<variants::ref_of<V, payload<4>>, true>(std::string{"pairs/"} + V::name, V::slowdown != 1);
    add_pairs<variants::ref_of<V, payload<16>>, false>(std::string{"pairs16/"} + V::name, V::slowdown != 1);
  }
});

[[maybe_unused]] const bool other_sizes_registered = [] {
  add_pairs<cycle_ring_ref<payload<12>>, false>("pairs12/cycle_ring", false);
  add_pairs<cycle_ring_ref<payload<64>>, false>("pairs64/cycle_ring", false);
  return true;
}();

}  // namespace
}  // namespace warpring::bench
