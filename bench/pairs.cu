// pairs/VARIANT/CALL/THREADS with 4-byte items, and pairs16 with 16-byte ones.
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

}  // namespace
}  // namespace warpring::bench
