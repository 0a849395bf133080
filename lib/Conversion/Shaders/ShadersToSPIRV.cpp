//===- ShadersToSPIRV.cpp - A SPIR-V module for each function -------------===//

#include "FFT/Conversion/Passes.h"
#include "FFT/Conversion/Shaders.h"
#include "FFT/Dialect/ScalarBytes.h"
#include "NarrowTypes.h"
#include "mlir/Conversion/ArithToSPIRV/ArithToSPIRV.h"
#include "mlir/Conversion/MathToSPIRV/MathToSPIRV.h"
#include "mlir/Conversion/SCFToSPIRV/SCFToSPIRV.h"
#include "mlir/Conversion/VectorToSPIRV/VectorToSPIRV.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVDialect.h"
#include "mlir/Dialect/SPIRV/IR/SPIRVOps.h"
#include "mlir/Dialect/SPIRV/IR/TargetAndABI.h"
#include "mlir/Dialect/SPIRV/Transforms/SPIRVConversion.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/TypeUtilities.h"

namespace mlir::fft {
#define GEN_PASS_DEF_CONVERTSHADERSTOSPIRV
#include "FFT/Conversion/Passes.h.inc"
} // namespace mlir::fft

using namespace mlir;
using namespace mlir::fft;

using spirv::Capability;
using spirv::StorageClass;

/// Only the member of a struct can be declared read-only.
static Type getReadOnlyType(Type element) {
  return spirv::StructType::get(element, 0,
                                spirv::StructType::MemberDecorationInfo(
                                    0, spirv::Decoration::NonWritable,
                                    UnitAttr::get(element.getContext())));
}

/// Lists only what is used, so that f32 runs on a device without f64.
static spirv::VerCapExtAttr findRequirements(gpu::GPUFuncOp function) {
  SetVector<Capability> needs;
  needs.insert_range(ArrayRef{Capability::Shader, Capability::Int64,
                              Capability::PhysicalStorageBufferAddresses});
  function.walk([&](Operation *op) {
    for (Value operand : op->getOperands()) {
      Type type = operand.getType();
      if (isa<MemRefType>(type))
        continue;
      if (getElementTypeOrSelf(type).isF64())
        needs.insert(Capability::Float64);
      if (isNarrow(type))
        needs.insert(type.isInteger(8) ? Capability::StorageBuffer8BitAccess
                                       : Capability::StorageBuffer16BitAccess);
    }
  });
  return spirv::VerCapExtAttr::get(spirv::Version::V_1_5, needs.getArrayRef(),
                                   ArrayRef<spirv::Extension>(),
                                   function.getContext());
}

namespace {

/// Moves a function into a SPIR-V module, and gives it its interface and its
/// accesses. Upstream's patterns know neither buffer addresses nor push
/// constants.
class ModuleBuilder {
public:
  explicit ModuleBuilder(gpu::GPUFuncOp source)
      : source(source), builder(source.getLoc(), source) {}

  spirv::ModuleOp build();

private:
  template <typename... Details>
  Value addVariable(Type type, StorageClass storage, StringRef name,
                    Details... details);
  Value getMember(Value whole, Value index) {
    return spirv::AccessChainOp::create(builder, whole, index);
  }
  Value getConstant(int64_t value, unsigned bits) {
    Type type = builder.getIntegerType(bits);
    return spirv::ConstantOp::create(builder, type,
                                     builder.getIntegerAttr(type, value));
  }
  Value convert(Value value, Type type) {
    return arith::IndexCastOp::create(builder, type, value);
  }
  void loadArguments();
  Value getAddress(Value view, Value index);
  void lowerAccess(Operation *op, Value memory, Value index);
  void lower(Operation *op);

  gpu::GPUFuncOp source;
  ImplicitLocOpBuilder builder;
  spirv::FuncOp function;
  SmallVector<Attribute> interface;
  /// The address of each array, and the pointer to shared memory.
  DenseMap<Value, Value> bases;
  DenseMap<std::tuple<Block *, Value, Value>, Value> addresses;
};

} // namespace

template <typename... Details>
Value ModuleBuilder::addVariable(Type type, StorageClass storage,
                                 StringRef name, Details... details) {
  OpBuilder outside(function);
  auto variable = spirv::GlobalVariableOp::create(
      outside, builder.getLoc(), spirv::PointerType::get(type, storage), name,
      details...);
  interface.push_back(SymbolRefAttr::get(variable));
  return spirv::AddressOfOp::create(builder, variable);
}

void ModuleBuilder::loadArguments() {
  auto used = llvm::filter_to_vector(
      source.getArguments().take_front(source.getNumArguments()),
      [](Value argument) { return !argument.use_empty(); });
  SmallVector<Type> types;
  SmallVector<spirv::StructType::OffsetInfo> offsets;
  for (BlockArgument argument : used) {
    Type type = argument.getType();
    types.push_back(isa<FloatType>(type)
                        ? type
                        : builder.getIntegerType(type.isIndex() ? 32 : 64));
    offsets.push_back(argument.getArgNumber() * sizeof(uint64_t));
  }
  Value call =
      addVariable(spirv::StructType::get(types, offsets),
                  StorageClass::PushConstant, "call", FlatSymbolRefAttr());
  for (auto [index, argument] : llvm::enumerate(used)) {
    Value value =
        spirv::LoadOp::create(builder, getMember(call, getConstant(index, 32)));
    if (isa<MemRefType>(argument.getType()))
      bases[argument] = value;
    else
      argument.replaceAllUsesWith(argument.getType().isIndex()
                                      ? convert(value, argument.getType())
                                      : value);
  }
  for (BlockArgument shared : source.getWorkgroupAttributions()) {
    auto type = cast<MemRefType>(shared.getType());
    bases[shared] = addVariable(
        spirv::ArrayType::get(type.getElementType(), type.getNumElements()),
        StorageClass::Workgroup, "shared", FlatSymbolRefAttr());
  }
}

/// The constant is added in 64 bits, where a driver can make it an immediate.
Value ModuleBuilder::getAddress(Value view, Value index) {
  int64_t bytes = countBytes(getElementTypeOrSelf(view)), offset = 0;
  if (auto sum = index.getDefiningOp<arith::AddIOp>())
    if (std::optional<int64_t> constant = getConstantIntValue(sum.getRhs()))
      std::tie(index, offset) = std::pair(sum.getLhs(), *constant);
  Value &address = addresses[{builder.getInsertionBlock(), view, index}];
  if (!address)
    address = arith::AddIOp::create(
        builder, bases.at(view.getDefiningOp<memref::ViewOp>().getSource()),
        arith::MulIOp::create(builder, convert(index, builder.getI64Type()),
                              getConstant(bytes, 64)));
  if (offset == 0)
    return address;
  return arith::AddIOp::create(builder, address,
                               getConstant(offset * bytes, 64));
}

void ModuleBuilder::lowerAccess(Operation *op, Value memory, Value index) {
  Value pointer;
  spirv::MemoryAccessAttr flags;
  IntegerAttr alignment;
  if (isa<BlockArgument>(memory)) {
    pointer = getMember(bases.at(memory), convert(index, builder.getI32Type()));
  } else {
    Type element = getElementTypeOrSelf(memory);
    bool isTable = memory.getDefiningOp<memref::ViewOp>().getSource() ==
                   source.getArgument(source.getNumArguments() - 2);
    pointer = spirv::ConvertUToPtrOp::create(
        builder,
        spirv::PointerType::get(isTable ? getReadOnlyType(element) : element,
                                StorageClass::PhysicalStorageBuffer),
        getAddress(memory, index));
    if (isTable)
      pointer = getMember(pointer, getConstant(0, 32));
    flags =
        builder.getAttr<spirv::MemoryAccessAttr>(spirv::MemoryAccess::Aligned);
    alignment =
        builder.getI32IntegerAttr(static_cast<int32_t>(countBytes(element)));
  }
  if (auto store = dyn_cast<memref::StoreOp>(op))
    spirv::StoreOp::create(builder, pointer, store.getValue(), flags,
                           alignment);
  else
    op->replaceAllUsesWith(
        spirv::LoadOp::create(builder, pointer, flags, alignment));
}

void ModuleBuilder::lower(Operation *op) {
  builder.setInsertionPoint(op);
  if (auto load = dyn_cast<memref::LoadOp>(op)) {
    lowerAccess(op, load.getMemRef(), load.getIndices().front());
  } else if (auto store = dyn_cast<memref::StoreOp>(op)) {
    lowerAccess(op, store.getMemRef(), store.getIndices().front());
  } else if (isa<arith::ExtUIOp, arith::TruncIOp>(op)) {
    // Upstream would ask for arithmetic on the narrow type too.
    op->replaceAllUsesWith(spirv::UConvertOp::create(
        builder, op->getResultTypes(), op->getOperands()));
  } else if (isa<gpu::BlockIdOp, gpu::ThreadIdOp>(op)) {
    bool isBlock = isa<gpu::BlockIdOp>(op);
    Value ids = spirv::LoadOp::create(
        builder, addVariable(VectorType::get(3, builder.getI32Type()),
                             StorageClass::Input, isBlock ? "block" : "thread",
                             isBlock ? spirv::BuiltIn::WorkgroupId
                                     : spirv::BuiltIn::LocalInvocationId));
    op->getResult(0).replaceAllUsesWith(
        convert(spirv::CompositeExtractOp::create(builder, ids, ArrayRef{0}),
                builder.getIndexType()));
  } else if (isa<gpu::BarrierOp>(op)) {
    using enum spirv::MemorySemantics;
    spirv::MemorySemantics arrays =
        op->hasAttr(kOrdersArraysAttrName) ? UniformMemory : None;
    spirv::ControlBarrierOp::create(builder, spirv::Scope::Workgroup,
                                    spirv::Scope::Workgroup,
                                    arrays | WorkgroupMemory | AcquireRelease);
  } else if (isa<gpu::ReturnOp>(op)) {
    spirv::ReturnOp::create(builder);
  } else {
    return;
  }
  op->erase();
}

spirv::ModuleOp ModuleBuilder::build() {
  auto module = spirv::ModuleOp::create(
      builder, spirv::AddressingModel::PhysicalStorageBuffer64,
      spirv::MemoryModel::GLSL450, findRequirements(source), source.getName());
  builder.setInsertionPointToEnd(module.getBody());
  function = spirv::FuncOp::create(builder, source.getName(),
                                   builder.getFunctionType({}, {}));
  Block *body = function.addEntryBlock();
  body->getOperations().splice(body->end(), source.front().getOperations());
  builder.setInsertionPointToStart(body);
  loadArguments();
  function.walk([&](Operation *op) { lower(op); });
  function.walk([](memref::ViewOp view) { view.erase(); });

  builder.setInsertionPointToEnd(module.getBody());
  spirv::EntryPointOp::create(builder, spirv::ExecutionModel::GLCompute,
                              function, interface);
  spirv::ExecutionModeOp::create(builder, function,
                                 spirv::ExecutionMode::LocalSize,
                                 *source.getKnownBlockSize());
  source.erase();
  return module;
}

static LogicalResult lowerArithmetic(spirv::ModuleOp module) {
  MLIRContext *context = module.getContext();
  auto environment = spirv::TargetEnvAttr::get(
      *module.getVceTriple(), spirv::getDefaultResourceLimits(context));
  SPIRVTypeConverter converter(environment);
  std::unique_ptr<SPIRVConversionTarget> target =
      SPIRVConversionTarget::get(environment);
  target->addLegalOp<spirv::ConvertUToPtrOp, spirv::LoadOp, spirv::StoreOp,
                     spirv::UConvertOp, spirv::ModuleOp>();
  RewritePatternSet patterns(context);
  ScfToSPIRVContext loops;
  arith::populateArithToSPIRVPatterns(converter, patterns);
  populateMathToSPIRVPatterns(converter, patterns);
  populateSCFToSPIRVPatterns(converter, loops, patterns);
  populateVectorToSPIRVPatterns(converter, patterns);
  if (failed(applyFullConversion(module, *target, std::move(patterns))))
    return failure();
  module.walk([&](Operation *op) {
    if (isa<spirv::FAddOp, spirv::FSubOp, spirv::FMulOp, spirv::FDivOp,
            spirv::GLFmaOp>(op))
      op->setAttr("no_contraction", UnitAttr::get(context));
  });
  return success();
}

namespace {
struct ConvertShadersToSPIRVPass
    : fft::impl::ConvertShadersToSPIRVBase<ConvertShadersToSPIRVPass> {
  void runOnOperation() override {
    for (auto module : getOperation().getOps<gpu::GPUModuleOp>())
      for (auto function :
           llvm::make_early_inc_range(module.getOps<gpu::GPUFuncOp>()))
        if (failed(lowerArithmetic(ModuleBuilder(function).build())))
          return signalPassFailure();
  }
};
} // namespace
