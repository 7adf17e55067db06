// Bugs planted in the library's own variants, by changing their accesses on the way through the seam.
#include <algorithm>
#include <set>
#include <stdexcept>
#include <string_view>

#include "stress/mutants/mutant.h"
#include "stress/run/sim_runs.h"

namespace warpring::stress {
namespace {

using sim::access;
using sim::verb;

/// The stress worker's stamps go through the seam too.
bool in_library(const access& made) {
  return std::string_view{made.where.file_name()}.find("stress/") == std::string_view::npos;
}

simulated_variant library_variant(const std::string& name) {
  const auto found = std::ranges::find(simulated_variants(), name, &simulated_variant::name);
  if (found == simulated_variants().end()) throw std::logic_error{name + " is not linked into this program"};
  return *found;
}

subject tampered(std::string name, simulated_variant variant, std::function<void(access&)> change) {
  variant.name = std::move(name);
  variant.tamper = [change = std::move(change)](access& made) {
    if (in_library(made)) change(made);
  };
  return sim_subject(variant, "random");
}

/// The source lines at which a variant acquires, or releases, as some hundreds of runs find them.
std::set<std::string> lines_that(bool access::* orders, const simulated_variant& variant) {
  constexpr std::uint64_t runs = 400;
  std::set<std::string> lines;
  const subject spy = tampered("", variant, [&](const access& made) {
    if (made.*orders) lines.insert(sim::to_string(made.where));
  });
  for (std::uint64_t number = 0; number < runs; ++number) spy.run(number, {.shrinks = false});
  return lines;
}

/// Every acquire and every release, one at a time, in the first variant that has it.
void weaken_each(std::vector<subject>& all) {
  std::vector<simulated_variant> variants = simulated_variants();
  std::erase_if(variants, [](const simulated_variant& each) {
    return each.name == "packed_bank";
  });  // Its lines are packed_ring's.
  std::ranges::sort(variants, {}, &simulated_variant::name);
  for (const auto& [kind, orders] :
       {std::pair{"no_acquire@", &access::acquires}, std::pair{"no_release@", &access::releases}}) {
    std::set<std::string> done;
    for (const simulated_variant& variant : variants) {
      for (const std::string& line : lines_that(orders, variant)) {
        if (!done.insert(line).second) continue;
        all.push_back(tampered(kind + line, variant, [line, orders](access& made) {
          if (!(made.*orders) || sim::to_string(made.where) != line) return;
          made.*orders = false;
          made.sequential = false;
          made.acquires_on_failure = made.acquires_on_failure && made.acquires;
        }));
      }
    }
  }
}

[[maybe_unused]] const bool enrolled = enrol_mutants([] {
  const simulated_variant tickets = library_variant("ticket_ring");
  const simulated_variant counted = library_variant("counted_ring");
  std::vector all{
      tampered("block_scope", tickets, [](access& made) { made.scope = sim::reach::block; }),
      // The seal and one bit of the ticket: the counter looks unchanged after two calls.
      tampered("narrow_tag", tickets, [](access& made) { made.compared_bits = 0b11; }),
      tampered("claim_never_returned", counted,
               [](access& made) {
                 if (made.what == verb::subtract) made.operand = 0;
               }),
  };

  // Both words have their tag in the high half.
  const auto keep_tag = [](access& made) {
    constexpr std::uint64_t tag = ~std::uint64_t{0} << 32;
    if (made.what == verb::strong_cas) made.operand = (made.operand & ~tag) | (made.expected & tag);
  };
  all.push_back(tampered("tag_not_advanced/free_list", library_variant("free_list"), keep_tag));
  all.push_back(tampered("tag_not_advanced/linked_queue", library_variant("linked_queue"), keep_tag));

  // A consumer that gives up on a slot leaves no trace there, so the producer fills it all the same.
  all.push_back(tampered("voided_slot_written", library_variant("cycle_ring"), [](access& made) {
    if (made.what == verb::weak_cas && !made.acquires && !made.releases) made.operand = made.expected;
  }));

  // One bit of the cycle: the slot looks unchanged after the ring has gone round twice.
  all.push_back(tampered("narrow_cycle_tag", library_variant("cycle_ring"), [](access& made) {
    if (made.what == verb::weak_cas) made.compared_bits = ~std::uint64_t{0xFFFFFFF0};
  }));

  all.push_back(tampered("claim_never_returned/mpsc_ring", library_variant("mpsc_ring"), [](access& made) {
    if (made.what == verb::subtract) made.operand = 0;
  }));

  all.push_back(tampered("message_taken_twice", library_variant("to_device_channel"), [](access& made) {
    if (made.what == verb::strong_cas) made.compared_bits = 0;
  }));

  // Only the queue's items count as outstanding, and not those that a worker holds.
  all.push_back(tampered("termination_declared_early", library_variant("until_done"), [](access& made) {
    if (made.what != verb::add || !sim::to_string(made.where).starts_with("work_context.h")) return;
    made.operand = static_cast<std::uint64_t>(std::int64_t{static_cast<std::int32_t>(made.operand)});
  }));

  simulated_variant boaster = counted;
  boaster.name = "blocks_but_claims_lock_free";
  boaster.traits.lock_free = true;
  all.push_back(sim_subject(boaster, "freeze"));

  weaken_each(all);
  return all;
});

}  // namespace
}  // namespace warpring::stress
