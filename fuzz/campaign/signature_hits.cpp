#include "fuzz/campaign/signature_hits.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace addrfuzz {

const SignatureHits::Form *SignatureHits::bestForm(const Traits &traits) const {
  const Form *best = nullptr;
  for (const Form &form : forms_)
    if (std::ranges::includes(traits, form.needed) &&
        (!best || form.needed.size() >= best->needed.size()))
      best = &form;
  return best;
}

void SignatureHits::learn(Traits needed, std::string finding) {
  std::erase_if(forms_, [&](const Form &form) { return form.needed == needed; });
  forms_.push_back({std::move(needed), std::move(finding)});
}

std::string SignatureHits::count(Hit hit, bool isAlone) {
  ++hits_;
  const Form *form = bestForm(hit.traits);
  // Of two strangers, the plainer is the less likely to be a known bug in another form.
  if (!keepsStranger() || (isAlone && !form && hit.traits.size() <= kept_->traits.size())) {
    kept_ = std::move(hit);
    keptIsAlone_ = isAlone;
  }
  return form ? form->finding : first_;
}

bool SignatureHits::forget(std::string_view finding) {
  std::erase_if(forms_, [&](const Form &form) { return form.finding == finding; });
  return first_ == finding;
}

bool SignatureHits::isDue() const {
  return kept_ && static_cast<unsigned>(std::bit_width(hits_ + 1)) > triaged_;
}

Hit SignatureHits::takeKept() {
  ++triaged_;
  return *std::exchange(kept_, std::nullopt);
}

} // namespace addrfuzz
