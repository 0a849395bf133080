//===- Help.cpp - fftc --help ---------------------------------------------===//

#include "Commands.h"
#include "llvm/Support/raw_ostream.h"

void fftc::printHelp(llvm::raw_ostream &os) {
  os << R"(fftc compiles formulas for Fourier transforms into fast C functions.

Put this line in fft.fftc:

  kernel fft(x: complex<f32>[batch, 1024]) = DFT(1024) * x;

Then `fftc fft.fftc -o fft.o` writes fft.o and fft.h. Include the header, call
fft(out, x, batch, NULL), and link with `cc main.c fft.o -lm`.

Usage:
  fftc FILE -o OUTPUT     Compile every kernel to a .o, .a or .so, with a header
  fftc FILE --emit=LEVEL  Stop at a level and print it, or write it to -o
  fftc run FILE           Run a script, and show what it prints
  fftc run FILE DATA...   Run a kernel on a file for each array, and NAME=NUMBER
                          for each scalar. Print the results, or give each an -o
  fftc check FILE         Compare each kernel with its formula in long double
  fftc bench FILE         Time each kernel
  fftc tune FILE          Search for each kernel's fastest plan by measuring,
                          and save it as wisdom. Ctrl-C keeps the best so far
  fftc explain FILE       Show each kernel's plan, its passes over memory, their
                          cost, and what was not fused. -o plan.svg draws them
  fftc devices            List what each target finds on this machine

The FILE - is the standard input.

Options, in any place:
  -D NAME=VALUE           Override a top-level var, as in -D N=4096
  --target=KIND           cpu (the default); cuda, rocm or vulkan, whose .o or
                          .a links with -lfftc_rt; or wgsl, which writes a .js
                          module, or .wgsl and its description
  --gpu=NAME              cuda: sm_75, sm_80, sm_86, sm_89, sm_90, ...
                          rocm: gfx90a, gfx942, gfx1100, ...
                          vulkan, wgsl: portable, or the shared memory of a
                          workgroup: 32k, 48k or 64k
                          The default is this machine's GPU; for wgsl, portable
  --tensor-cores=MODE     For cuda: off (the default); split, with the accuracy
                          of f32; or half, with that of f16
  --cpu=NAME              native (the default), x86-64 (SSE2), x86-64-v3 (AVX2),
                          x86-64-v4 (AVX-512), haswell, znver3, ..., or portable:
                          all three levels in one object, chosen at run time
  --triple=TRIPLE         Compile for another system, such as aarch64-linux-gnu
  --emit=LEVEL            ast     the syntax tree
                          fft     the formula, in MLIR
                          plan    the chosen factorization, as .fftc source
                          fused   stages, with permutations turned into strides
                          float   stages of real arithmetic
                          affine  loops
                          gpu     blocks and threads
                          llvm    LLVM IR; for cuda and rocm, the device's
                          asm     assembly (cpu, rocm)
                          ptx     PTX (cuda)
                          spirv   SPIR-V (vulkan); binary with -o FILE.spv
                          wgsl    WGSL (wgsl)
                          module  the shared library that libfftc loads
  --depfile=FILE          List the files that the output depends on, for Make
  --vectorizer=NAME       formula (the default). For comparison: MLIR's super,
                          LLVM's slp and vplan, or none
  --style=TEXT            Pin the schedule, spelled as --emit=plan shows it
  --recipe='DFT(97) = rader(16, 6)'
                          Pin how a transform is broken down; may be repeated
  --wisdom=FILE           Use the plans that tune has saved there. For tune, the
                          file to add to (default: the source's, with .wisdom)
  --task-work=N           The fewest instructions that are worth another thread
                          (default 32768)
  --threads=N             run, check, bench: the most threads that a call may
                          use (default 1)
  --kernel=NAME           run, check, bench, tune, explain: use this kernel only
  --batch=N               bench, tune: the items in a call (default 1 and 32 KiB
                          of them; for a GPU, enough to fill it)
  --time=SECONDS          bench, tune: the time to spend on each kernel (default
                          0.2 to 1, and 10)
  -h, --help              Show this text
  --version               Show the version

Data files are .npy, .wav, or text (.csv, .tsv, .txt, .dat); a result may also
be a .png plot. x.csv:2,volts or x.wav:1 reads only those columns or channels.
  --order=rows|columns    Whether the signals of a table are rows or columns
  --decimal=point|comma   The decimal mark of a table
  --skip=LINES            Leave out the first lines of a table
  --pairs                 Two real columns or channels make a complex one
  --tail=pad|drop         Fill the last item with zeros, or leave it out
  --rate=HZ               The sample rate, for a .wav result or a plot
  --channels=N            The channels of a .wav result or a plot
  --scale=linear|log      The scale of a plot's values

For cuda, fftc embeds PTX and, if it finds ptxas, machine code too. Set
FFTC_PTXAS to the path of another ptxas, or to off. FFTC_VULKAN_DEVICE picks a
Vulkan device by its number. Running WGSL needs wgpu-native: FFTC_WGPU names
libwgpu_native.so, if the system cannot find it.

Exit status: 0 for success, 1 for a fault in the input, 2 for a wrong call.
A failed command leaves no output behind, and an older one untouched.
)";
}
