// A made-up dialect with each kind of constraint that the importer translates.
include "mlir/IR/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/IR/SymbolInterfaces.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

def Mill : Dialect { let name = "mill"; let cppNamespace = "::mill"; }
def Sack : TypeDef<Mill, "Sack"> { let mnemonic = "sack"; }
def Cart : TypeDef<Mill, "Cart"> { let mnemonic = "cart"; }
class MillOp<string name, list<Trait> traits = []> : Op<Mill, name, traits>;

def Grain : I32EnumAttr<"Grain", "", [I32EnumAttrCase<"wheat", 0>, I32EnumAttrCase<"barley", 1>]>;
def Sieves : I32BitEnumAttr<"Sieves", "", [I32BitEnumAttrCaseBit<"coarse", 0>,
                                           I32BitEnumAttrCaseBit<"fine", 1>]> {
  let genSpecializedAttr = 0;
}
def SievesAttr : EnumAttr<Mill, Sieves, "sieves"> { let assemblyFormat = "`<` $value `>`"; }
def Stones : AttrDef<Mill, "Stones"> {
  let mnemonic = "stones";
  let parameters = (ins "int":$upper, "int":$lower);
  let assemblyFormat = "`<` struct(params) `>`";
}
def Ripe : Type<CPred<"::mill::isRipe($_self)">>;

def Mill_GrindOp : MillOp<"grind"> {
  let arguments = (ins Sack:$sack, Index:$turns, Grain:$grain, OptionalAttr<SievesAttr>:$sieves,
                       ConfinedAttr<I32Attr, [IntMinValue<1>, IntMaxValue<9>]>:$speed,
                       OptionalAttr<ConfinedAttr<I64ArrayAttr, [ArrayCount<2>]>>:$gaps,
                       OptionalAttr<Stones>:$stones);
  let results = (outs TensorRankOf<[F32, I8], [1, 2]>:$flour);
  let assemblyFormat = "$grain $sack `,` $turns (`through` $sieves^)? attr-dict `:` type($flour)";
}

def Mill_TasteOp : MillOp<"taste"> {
  let arguments = (ins AnyTypeOf<[I1, Ripe]>:$either, AllOfType<[AnyFloat, Ripe]>:$both,
                       Type<Neg<And<[Ripe.predicate, I8.predicate]>>>:$negated);
}

def Mill_BlendOp : MillOp<"blend", [
    AllShapesMatch<["a", "b"]>, AllElementTypesMatch<["a", "out"]>, AllElementCountsMatch<["b", "out"]>,
    TypesMatchWith<"", "b", "pinch", "::llvm::cast<ShapedType>($_self).getElementType()">]> {
  let arguments = (ins AnyShaped:$a, AnyShaped:$b, AnyType:$pinch);
  let results = (outs AnyShaped:$out);
}

def Mill_SiftOp : MillOp<"sift", [SameOperandsAndResultRank,
                                  PredOpTrait<"", TCresVTEtIsSameAsOp<0, 0>>]> {
  let arguments = (ins AnyTensor:$in);
  let results = (outs AnyTensor:$out);
}

def Mill_SpreadOp : MillOp<"spread", [ResultsBroadcastableShape]> {
  let arguments = (ins AnyTensor:$a, AnyTensor:$b);
  let results = (outs AnyTensor:$out);
}

def Mill_LoadOp : MillOp<"load", [AttrSizedOperandSegments,
                                  DeclareOpInterfaceMethods<SymbolUserOpInterface>]> {
  let arguments = (ins FlatSymbolRefAttr:$barn, Optional<Cart>:$cart, Variadic<Sack>:$sacks);
}

def Mill_ShiftOp : MillOp<"shift"> {
  let regions = (region SizedRegion<1>:$body);
  let assemblyFormat = "$body attr-dict";
}
def Mill_RestOp : MillOp<"rest", [Terminator, HasParent<"ShiftOp">]> {
  let assemblyFormat = "attr-dict";
}

def Mill_DayOp : MillOp<"day", [SingleBlockImplicitTerminator<"DuskOp">]> {
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
}
def Mill_DuskOp : MillOp<"dusk", [Terminator]> { let assemblyFormat = "attr-dict"; }

def Mill_YardOp : MillOp<"yard", [NoTerminator, SingleBlock]> {
  let regions = (region AnyRegion:$body);
  let assemblyFormat = "$body attr-dict";
}
