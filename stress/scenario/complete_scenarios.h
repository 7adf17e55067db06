// The scenarios of a queue that are explored completely: every small program, from every start.
#pragma once

#include "stress/scenario/scenario.h"
#include "stress/scenario/small_programs.h"

namespace warpring::stress {

class complete_scenarios {
 public:
  explicit complete_scenarios(std::vector<flavour> flavours);

  [[nodiscard]] std::uint64_t count() const { return all_.size(); }
  [[nodiscard]] scenario operator[](std::uint64_t number) const;

 private:
  struct entry {
    small_program lanes;
    std::size_t flavour;
    std::uint32_t capacity;
    std::uint32_t items;  ///< That it holds at the start.
  };

  void add_programs(std::size_t flavour, std::uint32_t capacity, std::uint32_t items);

  std::vector<flavour> flavours_;
  std::vector<entry> all_;
};

}  // namespace warpring::stress
