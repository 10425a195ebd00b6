#include "likelihood/cpu/instruction_set.h"

#include <stdexcept>

namespace ogive {

std::vector<const InstructionSet*> instruction_sets() {
  std::vector<const InstructionSet*> sets;
#ifdef OGIVE_WIDE_VECTORS
  if (has_avx512()) sets.push_back(&kAvx512);
  if (has_avx2()) sets.push_back(&kAvx2);
#endif
  sets.push_back(&kBaseline);
  sets.push_back(&kScalar);
  return sets;
}

const InstructionSet& find_instruction_set(const std::string& name) {
  for (const InstructionSet* set : instruction_sets()) {
    if (name == set->name) return *set;
  }
  throw std::invalid_argument("This processor cannot run " + name + " code.");
}

}  // namespace ogive
