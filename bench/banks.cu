// fold/HEADS/WAY, step/HEADS/WAY and simulate/STEPS_PER_WALK/WAY. An item is one ring's fold, or one ring's step.
#include "bench/bank_ways.cuh"

namespace warpring::bench::banks {
namespace {

constexpr int held = 48;

/// When a ring pushes, and when that item is due. Both keep about `held` items in a ring.
struct traffic {
  [[nodiscard]] __device__ bool pushes(u32 ring, int now) const { return steady || mix(mix(ring) + now) % 2 == 0; }
  [[nodiscard]] __device__ float item(u32 ring, int now) const {
    return static_cast<float>(now + (steady ? held : 2 * held)) - static_cast<float>(ring % 8) / 8;
  }

  /// Steady rings that began at different times have drifted heads.
  [[nodiscard]] __device__ int start(u32 ring) const {
    return steady ? -held - static_cast<int>(drifted ? mix(ring) % capacity : 0) : -4 * held;
  }

  /// The fold before step `now`, from no ring at all: of the last `capacity` items that are not yet due.
  [[nodiscard]] __device__ float fold(u32 ring, int now) const {
    int first = now;
    for (u32 count = 0; count < capacity && item(ring, first - 1) > static_cast<float>(now - 1);) {
      count += pushes(ring, --first) ? 1 : 0;
    }
    float sum = 0;
    for (; first < now; ++first) sum = pushes(ring, first) ? folded(sum, item(ring, first)) : sum;
    return sum;
  }

  bool steady;
  bool drifted;
};

template <class View>
__global__ void warm_up(View rings, traffic load) {
  const u32 ring = thread_number();
  for (int now = load.start(ring); now < 0; ++now) {
    rings.step(ring, static_cast<float>(now), load.pushes(ring, now), load.item(ring, now));
  }
}

template <class View>
__global__ void step_all(View rings, traffic load, int now) {
  const u32 ring = thread_number();
  rings.step(ring, static_cast<float>(now), load.pushes(ring, now), load.item(ring, now));
}

template <class View>
__global__ void fold_all(View rings, float* sums) {
  sums[thread_number()] = rings.fold(thread_number());
}

struct fold_is_right {
  __device__ bool operator()(u32 ring) const { return sums[ring] == load.fold(ring, now); }
  const float* sums;
  traffic load;
  int now;
};

template <class Way>
struct run {
  explicit run(traffic kind) : load{kind} { restart(); }

  void restart() {
    now = 0;
    way.clear_async(stream);
    support::launch(stream, grid_of(rings), warm_up<typename Way::view>, way.ref(), load);
  }
  void step() { support::launch(stream, grid_of(rings), step_all<typename Way::view>, way.ref(), load, now++); }
  void fold() { support::launch(stream, grid_of(rings), fold_all<typename Way::view>, way.ref(), sums.data()); }
  [[nodiscard]] bool last_fold_is_right() const {
    return all_right(stream, rings, fold_is_right{sums.data(), load, now});
  }

  /// Times `timed`, which handles each ring `repeats` times.
  template <class Prepare, class Timed>
  void time(benchmark::State& state, int repeats, Prepare prepare, Timed timed) {
    measure(state, stream, prepare, timed, [&] {
      fold();
      return last_fold_is_right();
    });
    state.SetItemsProcessed(state.iterations() * repeats * rings);
    report_time_of_each(state, repeats);
  }

  support::stream stream;
  Way way{stream};
  support::device_array<float> sums{stream, rings};
  traffic load;
  int now = 0;
};

constexpr int repeats = 16;

template <class Way>
void add_fold(const std::string& name, bool drifted, const std::string& label = "") {
  add(std::string{"fold/"} + (drifted ? "drifted/" : "aligned/") + name, [=](benchmark::State& state) {
    run<Way> bank{{true, drifted}};
    bank.time(
        state, repeats, [&] { bank.sums.zero(); },
        [&] {
          for (int i = 0; i < repeats; ++i) bank.fold();
        });
    state.SetLabel(label);
  });
}

template <class Way>
void add_step(const std::string& name, bool drifted, const std::string& label = "") {
  add(std::string{"step/"} + (drifted ? "drifted/" : "aligned/") + name, [=](benchmark::State& state) {
    run<Way> bank{{true, drifted}};
    bank.time(
        state, repeats, [] {},
        [&] {
          for (int i = 0; i < repeats; ++i) bank.step();
        });
    state.SetLabel(label);
  });
}

/// 64 steps in which each ring pushes at random, so that the heads drift by themselves. `Realigns` does so every 16.
template <class Way, bool Realigns = false>
void add_simulations(const std::string& name) {
  constexpr int steps = 64;
  for (const int period : {1, 8, 64}) {
    add("simulate/" + std::to_string(period) + '/' + name, [=](benchmark::State& state) {
      run<Way> bank{{false, true}};
      bank.time(
          state, steps, [&] { bank.restart(); },
          [&] {
            for (int done = 0; done < steps; ++done) {
              if constexpr (Realigns) {
                if (done % 16 == 0) bank.way.realign_async(bank.stream);
              }
              bank.step();
              if ((done + 1) % period == 0) bank.fold();
            }
          });
    });
  }
}

template <class Way>
void add_way(const std::string& name) {
  for (const bool drifted : {false, true}) add_fold<Way>(name, drifted);
  for (const bool drifted : {false, true}) add_step<Way>(name, drifted);
  add_simulations<Way>(name);
}

using rows = library<slot_major, false>;
using swept_rows = library<slot_major, true>;
using sectors = library<sector_per_ring, false>;
using swept_sectors = library<sector_per_ring, true>;

void realign(benchmark::State& state) {
  run<rows> bank{{true, true}};
  bank.time(state, 1, [&] { bank.restart(); }, [&] { bank.way.realign_async(bank.stream); });
  if (bank.way.drift(bank.stream) != 0) throw std::runtime_error{"the heads still differ"};
}

void fold_realigned(benchmark::State& state) {
  run<rows> bank{{true, true}};
  bank.way.realign_async(bank.stream);
  bank.time(
      state, repeats, [&] { bank.sums.zero(); },
      [&] {
        for (int i = 0; i < repeats; ++i) bank.fold();
      });
}

[[maybe_unused]] const bool registered = [] {
  add_way<plain>("plain");
  add_way<rows>("slot_major");
  add_way<swept_rows>("slot_major_swept");
  add_way<library<cached_front<slot_major>, true>>("slot_major_swept_cached");
  add_way<sectors>("sector_per_ring");
  add_way<swept_sectors>("sector_per_ring_swept");
  add_way<library<cached_front<sector_per_ring>, true>>("sector_per_ring_swept_cached");
  add_simulations<library<cached_front<slot_major>, true>, true>("slot_major_swept_cached_realigned");
  add("realign/drifted/slot_major", realign);
  add("fold/realigned/slot_major", fold_realigned);

  add_fold<rows>("best", false, "slot_major");
  add_fold<swept_sectors>("best", true, "sector_per_ring_swept");
  add_step<rows>("best", false, "slot_major");
  return true;
}();

}  // namespace
}  // namespace warpring::bench::banks
