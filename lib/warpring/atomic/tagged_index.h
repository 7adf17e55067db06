// An index, marks and a version tag in one word, against ABA.
//
// A CAS on a bare index succeeds if the index has left and come back. Replace the word only by its
// `successor`, and a stale CAS fails unless exactly a multiple of 2^tag_bits changes have passed.
#pragma once

#include <warpring/atomic/packed_word.h>

namespace warpring {

/// The tag gets the bits that are left. Each part is stored modulo its range.
template <class Word, unsigned IndexBits, unsigned MarkBits = 0>
class tagged_index {
  static_assert(IndexBits > 0 && IndexBits + MarkBits < 8 * sizeof(Word),
                "warpring: a tagged_index needs at least one bit each for the index and the tag");

 public:
  using word_type = Word;
  static constexpr unsigned tag_bits = 8 * sizeof(Word) - IndexBits - MarkBits;
  static constexpr Word max_index = (Word{1} << IndexBits) - 1;

  tagged_index() = default;

  WARPRING_HOST_DEVICE constexpr explicit tagged_index(Word index, Word tag = 0, Word marks = 0)
      : word_{
            layout{}.template with<index_field>(index).template with<mark_field>(marks).template with<tag_field>(tag)} {
  }

  [[nodiscard]] WARPRING_HOST_DEVICE static constexpr tagged_index from_bits(Word bits) {
    tagged_index value{};
    value.word_ = layout::from_bits(bits);
    return value;
  }

  [[nodiscard]] WARPRING_HOST_DEVICE constexpr Word bits() const { return word_.bits(); }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr Word index() const { return word_.template get<index_field>(); }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr Word marks() const { return word_.template get<mark_field>(); }
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr Word tag() const { return word_.template get<tag_field>(); }

  /// The next version of the word, with this index and these marks.
  [[nodiscard]] WARPRING_HOST_DEVICE constexpr tagged_index successor(Word new_index, Word new_marks = 0) const {
    return tagged_index{new_index, tag() + 1, new_marks};
  }

  friend WARPRING_HOST_DEVICE constexpr bool operator==(tagged_index a, tagged_index b) { return a.word_ == b.word_; }

 private:
  struct index_field : field<IndexBits> {};
  struct mark_field : field<MarkBits> {};
  struct tag_field : field<tag_bits> {};
  using layout = packed_word<Word, index_field, mark_field, tag_field>;

  layout word_;
};

}  // namespace warpring
