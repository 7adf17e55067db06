#include "stress/blocks/append_suite.h"

#include <algorithm>

namespace warpring::stress {
namespace {

/// One buffer through its waves, beside a model of what it must hold.
class append_run {
  using kind = append_suite::launch;

 public:
  append_run(const bench& setup, bool lopsided, const launcher& launch)
      : setup_{setup}, lopsided_{lopsided}, launch_{&launch} {
    result_.summary =
        "capacity " + std::to_string(setup.capacity) + ", " + describe(setup) + (lopsided ? ", lopsided" : "");
  }

  /// Returns whether the run can go on.
  bool wave(std::uint8_t number, kind pass) {
    setup_.seed += 1;
    push(number);
    if (stopped()) return false;
    launch<std::byte>(number, pass);
    if (pass != kind::sealing) check_visits("a pass");
    if (pass == kind::consuming) std::ranges::fill(held_, 0);
    if (!stopped()) read(number);
    return !stopped();
  }

  trial result() { return std::move(result_); }

 private:
  [[nodiscard]] bool stopped() const { return frozen_ || !result_.failure.empty(); }
  [[nodiscard]] std::uint64_t size() const { return static_cast<std::uint64_t>(std::ranges::count(held_, 1)); }

  void fail(const std::string& why) {
    if (result_.failure.empty()) result_.failure = why;
  }

  template <class Note>
  std::vector<Note> launch(std::uint8_t wave, kind what) {
    setup_.mode = detail::to_bits<std::uint32_t>(append_suite::plan{wave, what, lopsided_});
    return launch_for_notes<Note>(*launch_, setup_, shared_.span(), result_);
  }

  void push(std::uint8_t wave) {
    const std::uint64_t refused_before = result_.refused;
    std::uint64_t in_progress = 0;
    std::uint32_t first = wave * parts_.wave_items;
    for (const auto& note : launch<append_suite::call_note>(wave, kind::pushing)) {
      if (note.returned) transcribe(note, first);
      if (!note.returned) in_progress += note.count;
      first += longest_bulk;
    }
    frozen_ = in_progress != 0;
    if (size() > setup_.capacity) fail("more items were admitted than the capacity");
    if (result_.refused == refused_before) return;
    result_.reached |= at_full;
    if (size() + in_progress < setup_.capacity) fail("a push was told full, though there was room");
  }

  void transcribe(append_suite::call_note note, std::uint32_t first) {
    const bool fits_count = note.admitted == note.count ? note.result == status::ok || note.count == 0
                                                        : note.admitted < note.count && note.result == status::full;
    if (!fits_count) return fail("a push got a status or a count that it cannot return");
    std::fill_n(held_.begin() + first, note.admitted, 1);
    result_.successful += note.admitted;
    result_.refused += std::uint64_t{note.count} - note.admitted;
  }

  void read(std::uint8_t wave) {
    const auto counts = launch<append_suite::counts_note>(wave, kind::reading).front();
    if (counts.size != size()) fail("size() is " + std::to_string(counts.size) + ", and not " + std::to_string(size()));
    if (counts.refused != result_.refused) fail("refused() is not the count of the items that were told full");
    check_visits("the sealed array");
  }

  /// Also clears them.
  void check_visits(const std::string& where) {
    const std::span visits{reinterpret_cast<std::uint32_t*>(shared_.span().data()), held_.size()};
    const auto [seen, expected] = std::ranges::mismatch(visits, held_);
    if (seen == visits.end() - 1) {
      fail(where + " had a torn item");
    } else if (seen != visits.end()) {
      fail(where + " had item " + std::to_string(seen - visits.begin()) + ' ' + std::to_string(*seen) +
           " times, and not " + std::to_string(*expected));
    }
    std::ranges::fill(visits, 0);
  }

  /// The simulator's buffer has more stripes for its size than a real one, up to four.
  [[nodiscard]] std::size_t shared_size() const {
    return parts_.buffer + detail::hot_bytes<cuda::thread_scope_device>(4) +
           append_buffer_ref<append_suite::value>::storage_bytes(setup_.capacity);
  }

  bench setup_;
  bool lopsided_;
  const launcher* launch_;
  append_suite::layout parts_{setup_};
  shared_bytes shared_{shared_size()};
  std::vector<std::uint32_t> held_ =
      std::vector<std::uint32_t>(std::size_t{append_suite::waves} * parts_.wave_items + 1);
  bool frozen_ = false;
  trial result_;
};

}  // namespace

trial append_suite::run(std::uint64_t number, extent size, const launcher& launch_with) {
  dice random{dice{number}.next()};
  bench setup = draw_bench(random, size);
  setup.stamped = false;
  const bool lopsided = size != extent::freeze && random.one_in(4);
  const std::uint64_t calls = std::uint64_t{lopsided ? setup.block_threads : setup.threads()} * setup.rounds;
  setup.capacity = 1 + random.below(calls * random.pick({1U, 3U, 8U}));

  append_run buffer{setup, lopsided, launch_with};
  for (std::uint8_t wave = 0; wave < waves; ++wave) {
    if (!buffer.wave(wave, random.pick({launch::sealing, launch::visiting, launch::consuming}))) break;
  }
  return buffer.result();
}

}  // namespace warpring::stress
