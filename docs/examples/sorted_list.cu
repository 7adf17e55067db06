// A sorted set as a linked list, after Harris (2001) and Michael (2002): to remove a node, mark its link, and then
// unlink it. The mark makes every CAS on that link fail, so nothing is inserted after a node that is on its way out.
//
// Nodes come from a bump pool and are never reused, which is what rules out ABA here.
#include <warpring/warpring.h>

namespace {

struct node {
  warpring::marked_ptr<node> next;
  int key;
};

using link_view = warpring::atomic_marked_view<node>;
using pool_ref = warpring::bump_pool_ref<node>;

/// `at` is the first node whose key is not less than the one sought, or null; `from` leads to it.
struct window {
  link_view from;
  node* at;
};

/// Unlinks the marked nodes that it passes.
__device__ window find(node& head, int key) {
  window here{link_view{head.next}, link_view{head.next}.load().pointer()};
  while (here.at != nullptr) {
    const auto next = link_view{here.at->next}.load();
    if (!next.is_marked()) {
      if (here.at->key >= key) break;
      here = {link_view{here.at->next}, next.pointer()};
    } else if (here.from.compare_and_set(here.at, next.pointer(), 0, 0)) {
      here.at = next.pointer();
    } else {
      here = {link_view{head.next}, link_view{head.next}.load().pointer()};
    }
  }
  return here;
}

__device__ bool insert(node& head, node& fresh) {
  for (;;) {
    const window place = find(head, fresh.key);
    if (place.at != nullptr && place.at->key == fresh.key) return false;
    fresh.next = warpring::marked_ptr<node>{place.at};
    if (place.from.compare_and_set(place.at, &fresh, 0, 0)) return true;
  }
}

__device__ bool remove(node& head, int key) {
  for (;;) {
    const window place = find(head, key);
    if (place.at == nullptr || place.at->key != key) return false;
    node* const next = link_view{place.at->next}.load().pointer();
    if (!link_view{place.at->next}.compare_and_set(next, next, 0, 1)) continue;  // The removal takes effect here.
    if (!place.from.compare_and_set(place.at, next, 0, 0)) find(head, key);
    return true;
  }
}

constexpr int keys = 256;
__device__ node list_head;
__device__ int balance;

/// Two threads race for each key. Both insert it, and if it is odd, both then remove it.
__global__ void churn(pool_ref pool) {
  const int key = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x) * 37 % keys;
  std::size_t index = 0;
  if (pool.try_allocate(1, index) != warpring::status::ok) return;
  pool[index].key = key;
  warpring::warp_counter<int>::add(&balance, insert(list_head, pool[index]));
  warpring::warp_counter<int>::sub(&balance, key % 2 == 1 && remove(list_head, key));
}

/// Takes from `balance` what it should be, if the list is the even keys in order.
__global__ void audit() {
  int expected = 0;
  for (const node* at = list_head.next.pointer(); at != nullptr; at = at->next.pointer(), expected += 2) {
    if (at->key != expected || at->next.is_marked()) return;
  }
  if (expected == keys) balance -= keys / 2;
}

}  // namespace

int main() {
  cudaStream_t stream = cudaStreamPerThread;
  const warpring::bump_pool<node> nodes{stream, std::size_t{2} * keys};
  churn<<<8, keys / 4, 0, stream>>>(nodes.ref());
  audit<<<1, 1, 0, stream>>>();
  nodes.synchronize(stream);
  int left = -1;
  return cudaMemcpyFromSymbol(&left, balance, sizeof left) == cudaSuccess && cudaGetLastError() == cudaSuccess &&
                 left == 0
             ? 0
             : 1;
}
