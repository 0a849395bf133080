//===- KernelGraph.cpp - A kernel as formulas between arrays --------------===//

#include "FFT/Transforms/KernelGraph.h"
#include "FFT/Dialect/ScalarBytes.h"

#include "FFT/Planner/Rules.h"

using namespace mlir;
using namespace mlir::fft;
using namespace fftc;

static int64_t getLongestAxisBytes(SignatureAttr signature) {
  int64_t longest = 0;
  for (ParameterAttr array : signature.getArrays())
    for (int64_t extent : array.getShape())
      longest = std::max(longest, extent);
  return longest * 2 * getScalarBytes(signature.getPrecision());
}

/// Where halves are preferred, whole vectors pay only on an axis that is far
/// beyond the caches, by keeping more loads in flight.
static Machine chooseVectors(KernelOp kernel) {
  Machine machine = MachineAttr::lookup(kernel);
  if (machine.prefersHalves &&
      getLongestAxisBytes(kernel.getSignature()) <= 2 * machine.streamBytes) {
    machine.vectorBits /= 2;
    machine.fmaPorts *= 2;
    machine.addPorts *= 2;
    machine.shufflePorts *= 2;
  }
  return machine;
}

Platform fft::getPlatform(KernelOp kernel, Vectorizer vectorizer) {
  return {chooseVectors(kernel),
          getScalarBytes(kernel.getSignature().getPrecision()), vectorizer,
          DeviceAttr::lookup(kernel),
          llvm::any_of(kernel.getSignature().getArrays(), [](auto array) {
            return array.getScalarType().isBF16();
          })};
}

SmallVector<View *> Task::getSources() {
  SmallVector<View *> sources = {&input};
  for (Factor &factor : formula)
    if (auto *pointwise = std::get_if<leaf::Pointwise>(&factor.leaf))
      llvm::append_range(sources,
                         llvm::make_pointer_range(pointwise->operands));
  return sources;
}

View KernelGraph::addColumn(Column column) {
  columns.push_back(std::move(column));
  return getView(columns.size() - 1);
}

View KernelGraph::getView(ColumnId id) const {
  const Column &column = columns[id];
  View view{{column.isComplex ? Storage::Interleaved : Storage::Real,
             column.scalarBytes,
             {{column.size, 1}},
             column.batched ? column.size : 0},
            id,
            !column.entries.empty()};
  ParameterAttr parameter = column.parameter;
  if (!parameter)
    return view;
  if (parameter.getSplit())
    view.storage = Storage::Split;
  view.scalarBytes = getScalarBytes(parameter.getScalarType());
  view.isInteger = parameter.getScalarType().isInteger();
  view.axes.clear();
  for (auto [extent, stride] :
       llvm::zip_equal(parameter.getShape(), parameter.getElementStrides()))
    view.axes.push_back({extent, stride});
  view.distance = column.batched ? parameter.getItemDistance() : 0;
  return view;
}

bool KernelGraph::isWhole(const View &view) const {
  return view.offset == 0 &&
         coalesce(view.axes) == coalesce(getView(view.column).axes);
}

Problem KernelGraph::getProblem(const Task &task) const {
  bool mayAlias = signature.allowsInPlace() && task.output.column == 0 &&
                  task.input.column == getFirstArgument();
  bool isBatched = columns[task.output.column].batched;
  return {task.formula,
          task.input,
          task.output,
          mayAlias,
          /*items=*/1,
          /*isShared=*/signature.isBatched() && !isBatched,
          isBatched};
}

//===----------------------------------------------------------------------===//
// The constants of rules
//===----------------------------------------------------------------------===//

namespace {

/// Gives each derivation a column, once.
struct Deriver {
  void resolve(Formula &formula);
  ColumnId derive(const Derivation &derivation);

  KernelGraph &graph;
  int64_t scalarBytes;
  std::vector<Task> tasks;
  std::map<std::string, ColumnId> known;
};

} // namespace

void Deriver::resolve(Formula &formula) {
  for (Factor &factor : formula)
    if (auto *diagonal = std::get_if<leaf::Diagonal>(&factor.leaf);
        diagonal && diagonal->derivation)
      diagonal->entries = derive(*diagonal->derivation);
}

static Entries tabulate(int64_t size, function_ref<Complex(int64_t)> getEntry) {
  auto entries = llvm::map_range(llvm::seq(size), getEntry);
  return {entries.begin(), entries.end()};
}

static Entries compute(const Derivation &derivation) {
  if (derivation.signalSize == 0)
    return tabulate(derivation.size, derivation.getEntry);
  Entries spectrum =
      evaluateDft(tabulate(derivation.signalSize, derivation.getEntry));
  return tabulate(derivation.size, [&](int64_t i) {
    return spectrum[derivation.getFrequency(i)];
  });
}

ColumnId Deriver::derive(const Derivation &derivation) {
  if (auto found = known.find(derivation.name); found != known.end())
    return found->second;
  Column column{derivation.size, /*isComplex=*/true, scalarBytes};
  if (derivation.getEntry) {
    column.entries = compute(derivation);
    return known[derivation.name] = graph.addColumn(std::move(column)).column;
  }
  Task task{.formula = derivation.formula, .scalarBytes = scalarBytes};
  resolve(task.formula);
  task.input = derivation.source ? graph.getView(derive(*derivation.source))
                                 : graph.addColumn({.size = 1,
                                                    .isComplex = true,
                                                    .scalarBytes = scalarBytes,
                                                    .entries = {1}});
  column.cut = {Cut::Derived, UnknownLoc::get(graph.signature.getContext())};
  task.output = graph.addColumn(std::move(column));
  tasks.push_back(std::move(task));
  return known[derivation.name] = tasks.back().output.column;
}

void KernelGraph::applyRecipes(const Recipes &recipes) {
  std::array<Deriver, 2> derivers = {{{*this, 4}, {*this, 8}}};
  for (Task &task : tasks) {
    task.formula =
        fftc::applyRecipes(task.formula, task.input.isComplex(), recipes);
    derivers.at(task.scalarBytes == 4 ? 0 : 1).resolve(task.formula);
  }
  for (const Deriver &deriver : derivers)
    tasks.insert(tasks.begin(), deriver.tasks.begin(), deriver.tasks.end());
}
