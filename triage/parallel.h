// Spreads independent tasks over threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace addrfuzz {

/// Calls `task` with each number below `count`. An exception ends the work and is rethrown.
template <typename Task>
void forEachInParallel(size_t count, unsigned jobs, const Task &task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    try {
      for (size_t index = next++; index < count; index = next++)
        task(index);
    } catch (...) {
      next = count;
      throw;
    }
  };
  std::vector<std::future<void>> others;
  for (size_t job = 1; job < std::min<size_t>(jobs, count); ++job)
    others.push_back(std::async(std::launch::async, work));
  work();
  for (std::future<void> &other : others)
    other.get();
}

} // namespace addrfuzz
