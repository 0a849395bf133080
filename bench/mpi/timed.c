//===- timed.c - One case, on whichever FFTW the loader finds -------------===//
//
// Usage: timed c2c|r2c TRANSPOSED IN_PLACE RUNS SIZE...
//
// Prints the library, the best seconds, the growth of the largest rank over its
// share of the data, and a weighted mean of the result.
//
//===----------------------------------------------------------------------===//

#include <complex.h>
#include <fftw3-mpi.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef SINGLE
#define API(name) fftwf_##name
typedef float Real;
#else
#define API(name) fftw_##name
typedef double Real;
#endif

static double reduce(double value, MPI_Op operation) {
  MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_DOUBLE, operation, MPI_COMM_WORLD);
  return value;
}

static double readBytes(const char *path, const char *field) {
  FILE *file = fopen(path, "r");
  char line[256];
  double kibibytes = NAN;
  while (file && fgets(line, sizeof line, file))
    if (strncmp(line, field, strlen(field)) == 0)
      kibibytes = strtod(line + strlen(field), NULL);
  if (file)
    fclose(file);
  return 1024 * kibibytes;
}

/// MPI maps each rank's segment into its peers, so those pages are divided
/// among all that have touched them.
static double getResidentBytes(const char *field) {
  return readBytes("/proc/self/status", field) -
         readBytes("/proc/self/status", "RssShmem:") +
         readBytes("/proc/self/smaps_rollup", "Pss_Shmem:");
}

static double noise(ptrdiff_t index) {
  unsigned long long bits = (index + 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 31) * 0xbf58476d1ce4e5b9;
  return (double)(bits >> 40) / (1 << 23) - 1;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  API(mpi_init)();
  int isReal = strcmp(argv[1], "r2c") == 0, isTransposed = atoi(argv[2]),
      inPlace = atoi(argv[3]);
  int runs = atoi(argv[4]), rank = argc - 5, self;
  MPI_Comm_rank(MPI_COMM_WORLD, &self);
  ptrdiff_t sizes[8], lengths[8], scalars = 2, count[2], start[2];
  for (int i = 0; i < rank; ++i) {
    sizes[i] = atol(argv[5 + i]);
    lengths[i] = isReal && i == rank - 1 ? sizes[i] / 2 + 1 : sizes[i];
    scalars *= lengths[i];
  }
  const char *wisdom = getenv("WISDOM");
  if (wisdom)
    API(import_wisdom_from_filename)(wisdom);

  double before = getResidentBytes("VmRSS:");
  ptrdiff_t room = API(mpi_local_size_transposed)(
      rank, lengths, MPI_COMM_WORLD, count, start, count + 1, start + 1);
  Real *in = API(alloc_real)(2 * room),
       *out = inPlace ? in : API(alloc_real)(2 * room);
  unsigned flags = FFTW_MEASURE | (isTransposed ? FFTW_MPI_TRANSPOSED_OUT : 0);
  API(plan)
  plan = isReal ? API(mpi_plan_dft_r2c)(rank, sizes, in, (void *)out,
                                        MPI_COMM_WORLD, flags)
                : API(mpi_plan_dft)(rank, sizes, (void *)in, (void *)out,
                                    MPI_COMM_WORLD, FFTW_FORWARD, flags);
  if (!plan)
    MPI_Abort(MPI_COMM_WORLD, 1);
  API(mpi_gather_wisdom)(MPI_COMM_WORLD);
  if (wisdom && self == 0)
    API(export_wisdom_to_filename)(wisdom);

  double best = INFINITY, checksum = 0;
  for (int run = 0; run <= runs; ++run) {
    ptrdiff_t plane = scalars / lengths[0];
    for (ptrdiff_t i = 0; i < count[0] * plane; ++i)
      in[i] = (Real)noise(start[0] * plane + i);
    MPI_Barrier(MPI_COMM_WORLD);
    double begin = MPI_Wtime();
    API(execute)(plan);
    double seconds = reduce(MPI_Wtime() - begin, MPI_MAX);
    best = run > 0 && seconds < best ? seconds : best;
  }
  ptrdiff_t plane = scalars / lengths[isTransposed];
  for (ptrdiff_t i = 0; i < count[isTransposed] * plane; ++i)
    checksum += out[i] * noise(scalars + start[isTransposed] * plane + i);

  checksum = reduce(checksum, MPI_SUM) / (double)scalars;
  double share = reduce(
      (double)(count[0] * (scalars / lengths[0]) * sizeof(Real)), MPI_MAX);
  double memory = reduce(getResidentBytes("VmHWM:") - before, MPI_MAX) / share;
  if (self == 0)
    printf("%s %.9f %.3f %.12g\n", API(version), best, memory, checksum);
  API(destroy_plan)(plan);
  MPI_Finalize();
  return 0;
}
