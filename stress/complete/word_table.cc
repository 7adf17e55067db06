#include "stress/complete/word_table.h"

namespace warpring::complete {

void word_table::bind(const sim::access& made, model::word_id word) {
  if (word >= words_.size()) words_.resize(word + 1);
  if (word == model::fence_order || words_[word].address != nullptr) return;
  words_[word] = {made.address, sim::in_memory(made), sim::in_memory(made)};
}

model::word_id word_table::number_of(const sim::access& made) {
  if (made.what == sim::verb::fence) return model::fence_order;
  const auto word =
      static_cast<model::word_id>(std::ranges::find(words_, made.address, &entry::address) - words_.begin());
  bind(made, word);
  return word;
}

void word_table::forget(const void* address) {
  const auto known = std::ranges::find(words_, address, &entry::address);
  if (known != words_.end()) known->address = this;  // Bound, and to nothing that a lane could touch.
}

std::uint64_t word_table::value_seen_by(const model::execution& graph, model::event_id read) const {
  const model::event& made = graph[read];
  return made.source == model::initial_write ? words_[made.word].initial_value : graph[made.source].value;
}

bool word_table::write(const sim::access& made, const model::event& write) {
  entry& word = words_[write.word];
  if (write.rank < word.last_rank) return false;
  word.last_rank = write.rank;
  word.last_value = write.value;
  if (write.word != model::fence_order) std::memcpy(made.address, &write.value, made.bytes);
  return true;
}

}  // namespace warpring::complete
