// Bugs planted in the library's own variants, by changing their accesses on the way through the seam.
#include <warpring/queue/detail/run/board.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <stdexcept>
#include <string_view>

#include "stress/executors/complete_runs.h"
#include "stress/mutants/mutant.h"

namespace warpring::stress {
namespace {

using sim::access;
using sim::verb;

/// The stress worker's stamps go through the seam too.
bool in_library(const access& made) {
  return std::string_view{made.where.file_name()}.find("stress/") == std::string_view::npos;
}

/// Whether the name of the function that makes the access, with its class, has this part.
bool is_in(const access& made, std::string_view part) {
  return std::string_view{made.where.function_name()}.find(part) != std::string_view::npos;
}

simulated_variant library_variant(const std::string& name) {
  const auto found = std::ranges::find(simulated_variants(), name, &simulated_variant::name);
  if (found == simulated_variants().end()) throw std::logic_error{name + " is not linked into this program"};
  return *found;
}

subject tampered(std::string name, simulated_variant variant, std::function<void(access&)> change,
                 const std::string& scheduler = "random") {
  variant.name = std::move(name);
  variant.tamper = [change = std::move(change)](access& made) {
    if (in_library(made)) change(made);
  };
  return sim_subject(variant, scheduler);
}

/// Some orders matter only where a read is overtaken, or where calls that nothing orders must fit one timeline. The
/// sampling schedulers show neither, so a complete search of one small scenario hunts each.
struct subtle_order {
  std::string_view function;
  bool access::* orders;
  const char* variant;
  const char* scenario;
};

constexpr std::array subtle_orders{
    subtle_order{"::confirm_freed(", &access::releases, "cycle_ring",
                 "try_push, close | try_pop, try_push; capacity 2, holding 1"},
    subtle_order{"::leave(", &access::acquires, "cycle_ring",
                 "try_push, close | try_pop, try_push; capacity 2, holding 1"},
    subtle_order{"::latest_opposite(", &access::releases, "ticket_ring",
                 "try_push, try_pop | pop, push; capacity 2, holding 1"},
    subtle_order{"::draw(", &access::acquires, "ticket_ring", "try_push, try_pop | pop, push; capacity 2, holding 1"},
    subtle_order{"::try_draw(", &access::acquires, "ticket_ring",
                 "try_push, try_pop | try_pop, push; capacity 2, holding 1"},
    subtle_order{"::latest_top(", &access::releases, "linked_queue",
                 "try_push, try_push | try_pop, try_pop; capacity 2, holding 1"},
    subtle_order{"::push_chain(", &access::acquires, "packed_ring",
                 "push_overwrite, try_peek | try_pop, try_push; capacity 1, holding 1, 12-byte"},
};

subject weakened(const std::string& name, const simulated_variant& variant, const access& original,
                 bool access::* orders) {
  const auto weaken = [line = sim::to_string(original.where), orders](access& made) {
    if (!(made.*orders) || sim::to_string(made.where) != line) return;
    made.*orders = false;
    made.sequential = false;
    made.acquires_on_failure = made.acquires_on_failure && made.acquires;
  };
  // A ring's own calls seldom line up, and through a funnel all do.
  if (is_in(original, "::request_combiner<")) return tampered(name, library_variant("ticket_ring_funnel"), weaken);

  const auto* const subtle = std::ranges::find_if(
      subtle_orders, [&](const subtle_order& each) { return each.orders == orders && is_in(original, each.function); });
  if (subtle == subtle_orders.end()) return tampered(name, variant, weaken);

  const simulated_variant shows_it = library_variant(subtle->variant);
  subject searched = tampered(name, shows_it, weaken, "complete");
  searched.run = [=, search = searched.run](std::uint64_t /*number*/, run_options options) {
    options.reorders = true;
    return search(find_small_scenario(shows_it, subtle->scenario), options);
  };
  return searched;
}

/// The source lines at which a variant acquires, or releases, as some hundreds of runs find them.
std::map<std::string, access> lines_that(bool access::* orders, const simulated_variant& variant) {
  constexpr std::uint64_t runs = 400;
  std::map<std::string, access> lines;
  const subject spy = tampered("", variant, [&](const access& made) {
    if (made.*orders) lines.emplace(sim::to_string(made.where), made);
  });
  for (std::uint64_t number = 0; number < runs; ++number) spy.run(number, {.shrinks = false});
  return lines;
}

/// Every acquire and every release, one at a time, in the first variant that has it.
void weaken_each(std::vector<subject>& all) {
  std::vector<simulated_variant> variants = simulated_variants();
  // These two run other variants' lines, and check less of what those promise. So they come last.
  const auto borrows = [](const std::string& name) { return name == "packed_bank" || name == "array_calls"; };
  std::ranges::sort(variants, {},
                    [&](const simulated_variant& each) { return std::pair{borrows(each.name), each.name}; });
  for (const auto& [kind, orders] :
       {std::pair{"no_acquire@", &access::acquires}, std::pair{"no_release@", &access::releases}}) {
    std::set<std::string> done;
    for (const simulated_variant& variant : variants) {
      for (const auto& [line, made] : lines_that(orders, variant)) {
        if (done.insert(line).second) all.push_back(weakened(kind + line, variant, made, orders));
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

  // A push whose own stripe is exhausted takes all others to be.
  all.push_back(tampered("full_at_first_stripe", library_variant("append_buffer"), [](access& made) {
    if (made.what == verb::bit_or) made.operand = ~std::uint64_t{0};
  }));

  all.push_back(tampered("one_place_for_a_group", library_variant("append_buffer"), [](access& made) {
    if (made.what == verb::add && made.operand >> 32 == 0) made.operand = std::min<std::uint64_t>(made.operand, 1);
  }));

  // A block resets the counters while another has yet to read them.
  all.push_back(tampered("sealed_too_soon", library_variant("append_buffer"), [](access& made) {
    if (made.what == verb::add && made.operand == std::uint64_t{1} << 48) made.operand *= 2;
  }));

  // The worker that begins a sweep does not count as busy, so for a moment the census shows no work.
  all.push_back(tampered("termination_declared_early", library_variant("until_done"), [](access& made) {
    if (made.what == verb::strong_cas) made.operand = detail::census::open;
  }));

  all.push_back(tampered("deferred_items_forgotten", library_variant("until_done"), [](access& made) {
    if (made.what == verb::bit_or && made.operand == detail::census::has_deferred) made.operand = 0;
  }));

  // A worker keeps no note of the priorities that it defers, so the next sweep runs them all.
  all.push_back(tampered("horizon_too_far", library_variant("until_done"), [](access& made) {
    if (made.what == verb::maximum && made.scope == sim::reach::block) made.operand = 0;
  }));

  const auto adding_less_in = [](std::string_view function) {
    return [function](access& made) {
      if (made.what == verb::add && is_in(made, function)) made.operand /= 2;
    };
  };
  all.push_back(tampered("waiters_share_a_position", library_variant("cycle_ring"), adding_less_in("::draw_to_wait(")));
  all.push_back(tampered("waiter_claims_too_little", counted, adding_less_in("::claim_patiently(")));
  all.push_back(
      tampered("funnel_asks_too_little", library_variant("ticket_ring_funnel"), adding_less_in("::request(")));
  all.push_back(
      tampered("places_lost_at_rest", library_variant("array_calls"), adding_less_in("calls_at_rest::commit(")));

  // A push passes on a run that ends one position later than what it has filled.
  all.push_back(tampered("unfilled_slot_passed_on", library_variant("packed_ring"), [](access& made) {
    if (made.what == verb::store && is_in(made, "::end_turn(")) ++made.operand;
  }));

  all.push_back(tampered("wrong_guess_accepted", library_variant("warp_counter"), [](access& made) {
    if (made.what == verb::weak_cas) made.compared_bits = 0;
  }));

  const simulated_variant impatient = library_variant("wait_free_ring_slow");
  // A helper that has fallen behind moves a request on all the same.
  all.push_back(tampered("stale_helper_advances", impatient, [](access& made) {
    if (made.what == verb::strong_cas && is_in(made, "::advance(")) made.compared_bits = 0b111;
  }));

  all.push_back(tampered("item_promised_twice", impatient, [](access& made) {
    if (made.what == verb::strong_cas && is_in(made, "::promise(")) made.compared_bits = 0;
  }));

  all.push_back(tampered("request_leaves_tail_behind", impatient, [](access& made) {
    if (made.what == verb::maximum && is_in(made, "::finish_enqueue(")) --made.operand;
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
