// Makes a failing launch as plain as it can be. It needs no compiles.
#include "triage/reduce/launch_edits.h"

#include <algorithm>

namespace addrfuzz {
namespace {

struct Shrinker {
  Launch launch;
  const LaunchTest &fails;

  bool attempt(const std::function<void(Launch &)> &change) {
    Launch changed = launch;
    change(changed);
    if (changed == launch)
      return true;
    if (!fails(changed))
      return false;
    launch = std::move(changed);
    return true;
  }
};

std::vector<Word *> wordsOf(Launch &launch) {
  std::vector<Word *> all;
  const auto add = [&](std::vector<Word> &words) {
    for (Word &word : words)
      all.push_back(&word);
  };
  std::ranges::for_each(launch.arguments, add);
  for (MemoryObject &object : launch.objects)
    for (Content &content : object.contents)
      add(content.words);
  return all;
}

void removeObject(Launch &launch, unsigned object) {
  launch.objects.erase(launch.objects.begin() + object);
  for (Word *word : wordsOf(launch))
    if (word->object == object)
      *word = {word->bytes};
    else if (word->object > object)
      --*word->object;
}

} // namespace

Launch shrinkGrid(Launch launch, Dim3 group, unsigned lane, const LaunchTest &fails) {
  Shrinker shrinker{std::move(launch), fails};
  // With no grant stated, each reduced kernel gets what it needs.
  shrinker.attempt([](Launch &changed) { changed.dynamicStackBytes = 0; });
  if (!shrinker.attempt([](Launch &changed) {
        changed.groupCount = {1, 1, 1};
        changed.groups.clear();
      }))
    shrinker.attempt([&](Launch &changed) { changed.groups = {group}; });
  const Dim3 size = shrinker.launch.groupSize;
  for (const uint32_t lanes : {1U, 2U, lane + 1})
    if (lanes >= size[0] * size[1] * size[2] ||
        shrinker.attempt([&](Launch &changed) { changed.groupSize = {lanes, 1, 1}; }))
      break;
  return shrinker.launch;
}

Launch simplifyData(Launch launch, const LaunchTest &fails) {
  constexpr size_t mostWords = 64;
  Shrinker shrinker{std::move(launch), fails};
  shrinker.attempt([](Launch &changed) { changed.dynamicLdsBytes = 0; });
  shrinker.attempt([](Launch &changed) { changed.seed = 0; });
  for (unsigned object = shrinker.launch.objects.size(); object-- > 0;) {
    if (shrinker.attempt([&](Launch &changed) { removeObject(changed, object); }))
      continue;
    if (!shrinker.attempt([&](Launch &changed) { changed.objects[object].contents.clear(); }))
      for (size_t content = std::min(shrinker.launch.objects[object].contents.size(), mostWords);
           content-- > 0;)
        shrinker.attempt([&](Launch &changed) {
          std::vector<Content> &contents = changed.objects[object].contents;
          contents.erase(contents.begin() + static_cast<ptrdiff_t>(content));
        });
    shrinker.attempt(
        [&](Launch &changed) { changed.objects[object].address = uint64_t{object + 1} << 40; });
  }
  for (size_t word = 0; word < std::min(wordsOf(shrinker.launch).size(), mostWords); ++word)
    for (const uint64_t mask : {0x0U, 0xfU, 0xffU, 0xffffU})
      if (shrinker.attempt([&](Launch &changed) { wordsOf(changed)[word]->bits &= mask; }))
        break;
  return shrinker.launch;
}

} // namespace addrfuzz
