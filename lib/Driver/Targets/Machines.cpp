//===- Machines.cpp - What the planner is told about a processor ----------===//

#include "Target.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCSubtargetInfo.h"

using namespace llvm;
using namespace fftc;

namespace {
struct Cache {
  int64_t kibibytes, ways;
};
} // namespace

/// Returns a core's first two data caches.
static std::pair<Cache, Cache> getCaches(StringRef cpu) {
  return StringSwitch<std::pair<Cache, Cache>>(cpu)
      .Cases({"znver1", "znver2", "znver3"}, {{32, 8}, {512, 8}})
      .Case("znver4", {{32, 8}, {1024, 8}})
      .StartsWith("znver", {{48, 12}, {1024, 16}})
      .Cases(
          {"x86-64-v4", "skylake-avx512", "skx", "cascadelake", "cooperlake"},
          {{32, 8}, {1024, 16}})
      .Cases({"icelake-client", "rocketlake"}, {{48, 12}, {512, 8}})
      .Cases({"icelake-server", "tigerlake"}, {{48, 12}, {1280, 20}})
      .Case("alderlake", {{48, 12}, {1280, 10}})
      .Cases({"raptorlake", "meteorlake", "arrowlake", "arrowlake-s",
              "lunarlake", "pantherlake"},
             {{48, 12}, {2048, 16}})
      .EndsWith("rapids", {{48, 12}, {2048, 16}})
      .StartsWith("neoverse", {{64, 4}, {1024, 8}})
      .Default({{32, 8}, {256, 4}});
}

/// On Zen, that is the L3 cache that a core can reach. A Xeon's is larger, but
/// shared by all cores. Other processors are unmeasured.
static int64_t getStreamedMebibytes(StringRef cpu) {
  return StringSwitch<int64_t>(cpu)
      .Case("znver1", 8)
      .Case("znver2", 16)
      .StartsWith("znver", 32)
      .EndsWith("rapids", 16)
      .Default(0);
}

Machine fftc::describeMachine(const TargetMachine &target) {
  Machine machine;
  const MCSubtargetInfo &info = *target.getMCSubtargetInfo();
  if (!target.getTargetTriple().isX86()) {
    machine = {.vectorBits = 128, .registers = 32, .shufflePorts = 2};
  } else if (info.checkFeatures("+avx512f")) {
    machine = {.vectorBits = 512, .registers = 32};
  } else {
    machine = {.vectorBits = info.checkFeatures("+avx2") ? 256 : 128,
               .registers = 16,
               .hasFma = info.checkFeatures("+fma")};
  }
  StringRef cpu = target.getTargetCPU();
  // Zen has two units of each kind. In two generations, a vector takes both.
  if (cpu.starts_with("znver"))
    machine.fmaPorts = machine.addPorts = machine.shufflePorts =
        cpu == "znver1" || cpu == "znver4" ? 1 : 2;
  machine.prefersHalves = cpu == "znver1" && machine.vectorBits == 256;
  auto [l1, l2] = getCaches(cpu);
  machine.l1Bytes = l1.kibibytes << 10;
  machine.l1Ways = l1.ways;
  machine.l2Bytes = l2.kibibytes << 10;
  machine.l2Ways = l2.ways;
  machine.streamBytes = getStreamedMebibytes(cpu) << 20;
  return machine;
}
