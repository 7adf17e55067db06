// ticket_ring with its waiting calls redeemed in haste.
#include <warpring/queue/ticket_ring.h>

#include "stress/executors/sim_executor.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

using detail::ticket;
using payload = item<8>;
using sound_ring = detail::ticket_algorithm<payload, cuda::thread_scope_device, sim::machine>;

/// Passes the turn on with a blank item, and writes the real one afterwards.
struct publishes_first : sound_ring {
  using sound_ring::redeem;
  using sound_ring::sound_ring;

  [[nodiscard]] bool redeem(detail::pushing side, ticket mine, const payload& item) const {
    if (!sound_ring::redeem(side, mine, payload{})) return false;
    sim::machine::pause(0);
    auto* cells = reinterpret_cast<payload*>(storage() + state_bytes(capacity()));
    sim::machine::write(cells[mine.number() % slot_array().count()], item);
    return true;
  }
};

/// A pop after close hands its slot on, which lets in a producer that was waiting beyond the cut.
struct reopens_slots : sound_ring {
  using sound_ring::redeem;
  using sound_ring::sound_ring;

  [[nodiscard]] bool redeem(detail::popping side, ticket mine, payload& out) const {
    return sound_ring::redeem(side, ticket::numbered(mine.number()), out);
  }
};

[[maybe_unused]] const bool hasty_tickets = enrol_mutants([] {
  return std::vector{sim_subject(simulate<basic_queue_ref<publishes_first>>("published_before_written"), "random"),
                     sim_subject(simulate<basic_queue_ref<reopens_slots>>("push_after_close"), "random")};
});

}  // namespace
}  // namespace warpring::stress
