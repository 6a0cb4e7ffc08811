#pragma once

// Run-time choice of instruction set.
//
// A file named *_lanes.cpp is compiled once per instruction set, and keeps its code in namespace
// delray::DELRAY_ISA. Declare its entry points in namespace delray, and call them, like this:
//
//   DELRAY_KERNEL(void scale_row(float* row, int count, float factor));
//   DELRAY_DISPATCH(scale_row)(row, count, 2.0f);
//
// Such a file must have no global with a constructor: it would run on every processor.

#include <string_view>
#include <vector>

namespace delray {

// `portable` is NEON on Arm, and plain code on an x86-64 without AVX2.
enum class InstructionSet { portable, avx2, avx512 };

std::string_view name_of(InstructionSet set);
// Those that this build has and this processor runs, narrowest first.
std::vector<InstructionSet> available_instruction_sets();
// The widest available one, unless use_instruction_set chose another.
InstructionSet instruction_set();
void use_instruction_set(InstructionSet set);

template <class Function>
Function* choose_kernel(Function* portable, Function* avx2, Function* avx512) {
  const InstructionSet set = instruction_set();
  return set == InstructionSet::avx512 ? avx512 : set == InstructionSet::avx2 ? avx2 : portable;
}

}  // namespace delray

#define DELRAY_KERNEL(...) \
  namespace portable {     \
  __VA_ARGS__;             \
  }                        \
  namespace avx2 {         \
  __VA_ARGS__;             \
  }                        \
  namespace avx512 {       \
  __VA_ARGS__;             \
  }                        \
  static_assert(true)

#if defined(DELRAY_HAS_AVX512)
#define DELRAY_DISPATCH(name) choose_kernel(portable::name, avx2::name, avx512::name)
#elif defined(DELRAY_HAS_AVX2)
#define DELRAY_DISPATCH(name) choose_kernel(portable::name, avx2::name, avx2::name)
#else
#define DELRAY_DISPATCH(name) (&portable::name)
#endif
