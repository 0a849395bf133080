//===- GraphBuilder.cpp - The entries of a kernel's values ----------------===//

#include "GraphBuilder.h"
#include "FFT/Dialect/ScalarBytes.h"

#include "Results.h"

using namespace mlir;
using namespace mlir::fft;
using namespace fftc;

static constexpr int64_t kMaxFactors = 4096, kMaxVisits = 64 * kMaxFactors;
static constexpr int64_t kMaxConstantEntries = 1 << 24;
static constexpr int64_t kMaxConstantWork = 1 << 30;

GraphBuilder::GraphBuilder(KernelOp kernel)
    : kernel(kernel), dependences(kernel),
      onDevice(DeviceAttr::lookup(kernel).has_value()),
      scalarBytes(getScalarBytes(kernel.getSignature().getPrecision())) {
  graph.signature = kernel.getSignature();
  auto addParameter = [&](ParameterAttr array) {
    return graph.addColumn({array.getSize(), array.isComplex(), scalarBytes,
                            array.getBatched(), array});
  };
  llvm::for_each(graph.signature.getResults(), addParameter);
  for (auto [argument, parameter] : llvm::zip_equal(
           kernel.getBody()->getArguments(), graph.signature.getArguments()))
    if (!parameter.isScalar())
      materialized[{argument, scalarBytes}] = addParameter(parameter);
}

void GraphBuilder::copyFirstArgument() {
  for (auto &[key, view] : materialized)
    if (view.column == graph.getFirstArgument())
      view = store(start(view), {Cut::InPlace, key.first.getLoc()});
}

bool GraphBuilder::isExhausted() {
  if (!hasFailed && (++visits > kMaxVisits || factors > kMaxFactors)) {
    kernel.emitError("the formula is too long: the limit is ")
        << kMaxFactors << " factors";
    hasFailed = true;
  }
  return hasFailed;
}

//===----------------------------------------------------------------------===//
// Constants
//===----------------------------------------------------------------------===//

static bool isAffordable(InterpreterCost spent, InterpreterCost more) {
  return spent.entries + more.entries <= kMaxConstantEntries &&
         spent.work + more.work <= kMaxConstantWork;
}

/// Reports the first matrix that takes the kernel's constants past their limit.
bool GraphBuilder::canAfford(Value matrix, InterpreterCost cost) {
  if (!hasFailed && !isAffordable(spent, cost)) {
    emitError(matrix.getLoc(), "this needs too large a table: a kernel's "
                               "constants may have ")
        << kMaxConstantEntries << " entries, and take " << kMaxConstantWork
        << " multiplications";
    hasFailed = true;
  }
  spent = {spent.work + cost.work, spent.entries + cost.entries};
  return !hasFailed;
}

View GraphBuilder::addConstant(Entries entries, bool isComplex) {
  return graph.addColumn({.size = std::ssize(entries),
                          .isComplex = isComplex,
                          .scalarBytes = scalarBytes,
                          .entries = std::move(entries)});
}

/// Computes a constant now, and more precisely than it would be at run time,
/// unless that takes too long. A script has only constants, and leaves the
/// transforms of its data to the compiler.
std::optional<View> GraphBuilder::fold(Value matrix, bool isCoefficient) {
  const Dependence &dependence = dependences[matrix];
  if (!dependence.isConstant() || (dependence.onOperators && !isCoefficient &&
                                   kernel.getBody()->args_empty()))
    return std::nullopt;
  auto [entry, isNew] = folded.try_emplace({matrix, scalarBytes});
  if (!isNew)
    return entry->second;
  bool isComplex = getMatrixType(matrix).isComplex();
  if (auto constant = matrix.getDefiningOp<ConstantOp>())
    return entry->second = addConstant(constant.getEntries(), isComplex);
  // The interpreter's memory is needed only until it has the result.
  constexpr double kMaxTemporaries = 4 * kMaxConstantEntries;
  InterpreterCost cost = estimateEvaluation(matrix);
  InterpreterCost kept{cost.work, static_cast<double>(countEntries(matrix))};
  if (cost.entries <= kMaxTemporaries && isAffordable(spent, kept) &&
      canAfford(matrix, kept))
    entry->second = addConstant(evaluate(matrix), isComplex);
  else if (!graph.unfolded)
    graph.unfolded = matrix.getLoc();
  return entry->second;
}

//===----------------------------------------------------------------------===//
// Entries
//===----------------------------------------------------------------------===//

View GraphBuilder::materialize(Value matrix, Cut::Reason reason) {
  if (auto found = materialized.find({matrix, scalarBytes});
      found != materialized.end())
    return found->second;
  View view = finish(expand(matrix),
                     {dependences.isPrivate(matrix) ? reason : Cut::UsedTwice,
                      matrix.getLoc()});
  return materialized[{matrix, scalarBytes}] = view;
}

/// Continues the chain that makes `matrix`, unless others need it too.
GraphBuilder::Chain GraphBuilder::use(Value matrix) {
  const Dependence &dependence = dependences[matrix];
  bool isWorthRepeating = !dependence.onOperators && dependence.isCheap();
  if (materialized.contains({matrix, scalarBytes}) ||
      !(dependences.isPrivate(matrix) || isWorthRepeating))
    return start(materialize(matrix, Cut::UsedTwice));
  return expand(matrix);
}

/// Returns a chain that makes the entries of `matrix`.
GraphBuilder::Chain GraphBuilder::expand(Value matrix) {
  Operation *op = matrix.getDefiningOp();
  int64_t rows = getMatrixType(matrix).getRows();
  int64_t columns = getMatrixType(matrix).getColumns();
  if (isExhausted())
    return start(addConstant(Entries(1), false));
  if (!op || isPointwise(op))
    return expandPointwise(matrix);
  if (std::optional<View> constant = fold(matrix))
    return start(*constant);

  auto apply = [&](Chain chain, Value linear) {
    appendOperator(chain, linear, {.right = columns});
    return chain;
  };
  auto extend = [&](Leaf leaf) {
    Chain chain = use(op->getOperand(0));
    append(chain, {std::move(leaf)});
    return chain;
  };
  if (auto product = dyn_cast<MatMulOp>(op))
    return apply(use(product.getRhs()), product.getLhs());
  if (isa<TransposeOp>(op))
    return extend(leaf::Permute{rows * columns, rows});
  if (auto reduce = dyn_cast<ReduceOp>(op))
    return extend(
        leaf::Reduction{countEntries(reduce.getInput()), reduce.getFunction()});
  if (isa<StackOp>(op)) {
    std::vector<Chain> parts;
    for (Value part : op->getOperands())
      parts.push_back(use(part));
    return stack(std::move(parts), {}, {Cut::Blocks, op->getLoc()});
  }

  // Any other operator shows its entries when applied to the identity.
  auto order = static_cast<double>(columns);
  if (!canAfford(matrix, {.entries = order * order}))
    return start(addConstant(Entries(1), false));
  Entries identity(columns * columns);
  for (int64_t i = 0; i < columns; ++i)
    identity[i * columns + i] = 1;
  return apply(start(addConstant(std::move(identity), false)), matrix);
}

FailureOr<KernelGraph> GraphBuilder::build() {
  for (auto [result, value] : llvm::enumerate(kernel.getReturnedValues()))
    finish(use(value), graph.getView(result), value.getLoc());
  if (isExhausted())
    return failure();
  computeResultsInPlace(graph);

  return std::move(graph);
}

FailureOr<KernelGraph> KernelGraph::build(KernelOp kernel) {
  FailureOr<KernelGraph> graph = GraphBuilder(kernel).build();
  if (failed(graph) || !kernel.getSignature().allowsInPlace() ||
      !endangersFirstArgument(*graph))
    return graph;
  GraphBuilder builder(kernel);
  builder.copyFirstArgument();
  return builder.build();
}
