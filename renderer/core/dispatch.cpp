#include "core/dispatch.h"

#include <hwy/targets.h>

#include <algorithm>
#include <array>
#include <atomic>

#include "core/error.h"

namespace delray {
namespace {

std::atomic<InstructionSet>& chosen() {
  static std::atomic<InstructionSet> set = available_instruction_sets().back();
  return set;
}

}  // namespace

std::string_view name_of(InstructionSet set) {
  constexpr std::array kNames = {"portable", "avx2", "avx512"};
  return kNames.at(size_t(set));
}

std::vector<InstructionSet> available_instruction_sets() {
  std::vector<InstructionSet> sets = {InstructionSet::portable};
#ifdef DELRAY_HAS_AVX2
  if ((hwy::SupportedTargets() & HWY_AVX2) != 0) sets.push_back(InstructionSet::avx2);
#endif
#ifdef DELRAY_HAS_AVX512
  if ((hwy::SupportedTargets() & HWY_AVX3) != 0) sets.push_back(InstructionSet::avx512);
#endif
  return sets;
}

InstructionSet instruction_set() { return chosen(); }

void use_instruction_set(InstructionSet set) {
  const std::vector<InstructionSet> sets = available_instruction_sets();
  if (!std::ranges::contains(sets, set)) {
    throw Error("{} is not available on this processor or in this build", name_of(set));
  }
  chosen() = set;
}

}  // namespace delray
