// A made-up dialect that uses each thing that the importer understands.
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/RegionKindInterface.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/CallInterfaces.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/DestinationStyleOpInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"
include "mlir/Interfaces/ViewLikeInterface.td"
include "mlir/Dialect/UB/IR/UBOps.td"

def Acme : Dialect { let name = "acme"; }
def Ticket : TypeDef<Acme, "Ticket"> { let mnemonic = "ticket"; }
def Queue : Resource<"::acme::Queue">;
class AcmeOp<string name, list<Trait> traits = []> : Op<Acme, name, traits>;

def BufferOp : AcmeOp<"buffer"> {
  let summary = "Prose that must stay behind";
  let arguments = (ins Variadic<Index>:$sizes, I32Attr:$bank, Optional<Ticket>:$after);
  let results = (outs Res<AnyMemRef, "", [MemAlloc]>:$buffer, Optional<Ticket>);
  let assemblyFormat = [{
    `(` $sizes `)` (`after` $after^)?
    attr-dict `:` type(results)
  }];
}

def MoveOp : AcmeOp<"move"> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead, MemFree]>:$from,
                       Arg<AnyMemRef, "", [MemWrite]>:$to,
                       Arg<Ticket, "", [MemRead<Queue>]>:$ticket);
}

def PeekOp : AcmeOp<"peek", [
    DeclareOpInterfaceMethods<MemoryEffectsOpInterface>,
    TypesMatchWith<"", "buffer", "value", "::llvm::cast<MemRefType>($_self).getElementType()">]> {
  let arguments = (ins Arg<AnyMemRef, "", [MemRead]>:$buffer);
  let results = (outs AnyType:$value, I1:$valid);
}

def MixOp : AcmeOp<"mix", [Pure, SameTypeOperands, AllTypesMatch<["b", "mixed"]>]> {
  let arguments = (ins AnyType:$a, AnyType:$b);
  let results = (outs AnyType:$mixed);
}

def WindowOp : AcmeOp<"window", [ViewLikeOpInterface]> {
  let arguments = (ins Index:$offset, AnyMemRef:$whole_buffer);
  let results = (outs AnyMemRef:$part);
  let extraClassDeclaration = [{
    ::mlir::Value getViewSource() { return getWholeBuffer(); }
  }];
}

def MapOp : AcmeOp<"map", [DestinationStyleOpInterface, RecursiveMemoryEffects,
                           DeclareOpInterfaceMethods<MemoryEffectsOpInterface>]> {
  let arguments = (ins Variadic<AnyType>:$outputs);
  let regions = (region VariadicRegion<AnyRegion>:$bodies);
  let extraClassDeclaration = [{
    MutableOperandRange getDpsInitsMutable() { return getOutputsMutable(); }
  }];
}

def CircuitOp : AcmeOp<"circuit", [IsolatedFromAbove, Symbol, SymbolTable, HasOnlyGraphRegion]> {
  let regions = (region AnyRegion:$body);
  let extraClassDeclaration = [{
    static StringRef getDefaultDialect() { return "acme"; }
  }];
}

def RunOp : AcmeOp<"run", [DeclareOpInterfaceMethods<CallOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$kernel, Variadic<AnyType>:$inputs);
}

def DoneOp : AcmeOp<"done", [Terminator, ReturnLike, Pure]>;
