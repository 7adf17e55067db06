#include <warpring/warpring.h>

#include <thread>

int main() {
  const warpring::ticket_ring<int> numbers{warpring::host, 16};
  const std::jthread producer{[queue = numbers.ref()] {
    for (int n = 1; n <= 1000 && queue.push(n) == warpring::status::ok;) ++n;
    queue.close();
  }};

  int sum = 0;
  for (int n = 0; numbers.ref().pop(n) == warpring::status::ok;) sum += n;
  return sum == 500'500 ? 0 : 1;
}
