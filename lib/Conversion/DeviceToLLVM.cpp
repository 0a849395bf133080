//===- DeviceToLLVM.cpp - What the lowerings to NVVM and ROCDL share ------===//

#include "DeviceToLLVM.h"

#include "FFT/Dialect/ScalarBytes.h"
#include "Lowering.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/SCFToControlFlow/SCFToControlFlow.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace mlir;
using namespace mlir::fft;

/// Makes a store that may be unaligned test its address, which usually is not.
static void testAlignment(vector::StoreOp store) {
  ImplicitLocOpBuilder builder(store.getLoc(), store);
  auto getIndex = [&](int64_t value) {
    return arith::ConstantIndexOp::create(builder, value);
  };
  VectorType type = store.getVectorType();
  Value base =
      memref::ExtractAlignedPointerAsIndexOp::create(builder, store.getBase());
  Value offset = arith::MulIOp::create(builder, store.getIndices().front(),
                                       getIndex(getScalarBytes(type)));
  Value address = arith::AddIOp::create(builder, base, offset);
  Value excess =
      arith::AndIOp::create(builder, address, getIndex(countBytes(type) - 1));
  Value isAligned = arith::CmpIOp::create(builder, arith::CmpIPredicate::eq,
                                          excess, getIndex(0));
  auto choice = scf::IfOp::create(builder, isAligned, /*withElseRegion=*/true);
  choice.getElseBodyBuilder().clone(*store);
  store->moveBefore(choice.thenYield());
}

/// Without an alignment, a vector access would be split into scalars.
static void alignVectors(gpu::GPUModuleOp module) {
  module.walk([](vector::LoadOp load) {
    load.setAlignment(countBytes(load.getVectorType()));
  });
  module.walk([](vector::StoreOp store) {
    if (store.getAlignment())
      testAlignment(store);
    store.setAlignment(countBytes(store.getVectorType()));
  });
}

static LogicalResult lowerControlFlow(gpu::GPUModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  populateSCFToControlFlowConversionPatterns(patterns);
  return lowerAway<scf::SCFDialect>(module, std::move(patterns));
}

/// Upstream defines dynamic shared memory, which makes it one static byte.
static void declareGlobals(gpu::GPUModuleOp module) {
  constexpr uint64_t kWidestAccess = 16;
  constexpr unsigned kSharedSpace = 3;
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    global.setAlignment(kWidestAccess);
    if (global.getAddrSpace() == kSharedSpace)
      global.setLinkage(LLVM::Linkage::External);
  }
}

LogicalResult fft::lowerDeviceCode(
    gpu::GPUModuleOp module, StringRef vendor,
    function_ref<void(LLVMTypeConverter &, RewritePatternSet &)> addVendor) {
  alignVectors(module);
  if (failed(lowerControlFlow(module)))
    return failure();
  MLIRContext *context = module.getContext();
  LowerToLLVMOptions options(context);
  options.useBarePtrCallConv = true;
  LLVMTypeConverter converter(context, options);
  RewritePatternSet patterns(context);
  arith::populateArithToLLVMConversionPatterns(converter, patterns);
  cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
  populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
  populateVectorToLLVMConversionPatterns(converter, patterns);
  ub::populateUBToLLVMConversionPatterns(converter, patterns);
  // A vendor's patterns would call its library even for a multiply-add.
  populateMathToLLVMConversionPatterns(converter, patterns,
                                       /*approximateLog1p=*/true,
                                       /*benefit=*/2);
  addVendor(converter, patterns);

  ConversionTarget target(*context);
  target.addLegalDialect(LLVM::LLVMDialect::getDialectNamespace(), vendor);
  target.addLegalOp<gpu::GPUModuleOp>();
  if (failed(applyFullConversion(module, target, std::move(patterns))))
    return failure();
  allowNegativeIndices(module);
  declareGlobals(module);
  return success();
}
